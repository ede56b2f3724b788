import { ContextEvent, ContextRoot, createContext } from '@lit/context';
import type { PropertyValues } from 'lit';
import { getInspector, type Inspector } from '../../inspector/inspector.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { telemetryOutlet } from './telemetry-outlet.js';
import { WatchingElement } from './watching-element.js';

export const inspectorContext = createContext<Inspector>(Symbol.for('mcp-inspector-elements.context'));

let root: ContextRoot | undefined;

/** An element that uses the inspector of the provider above it, or else the page's default one. */
export class InspectorElement extends WatchingElement {
  private provided?: Inspector;
  private leaveProvider?: Unsubscribe;
  private outlet?: { inspector: Inspector; leave: Unsubscribe };

  protected get inspector(): Inspector {
    return this.provided ?? getInspector();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // The root repeats a request for a provider that is defined later.
    if (!root) (root = new ContextRoot()).attach(document.documentElement);
    // `ContextConsumer` would keep the old value for a tag that is moved out of its provider.
    this.provided = undefined;
    this.dispatchEvent(new ContextEvent(inspectorContext, this, this.onProvided, true));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.leaveProvider?.();
    this.outlet?.leave();
    this.leaveProvider = this.outlet = undefined;
  }

  protected override update(changed: PropertyValues): void {
    const { inspector } = this;
    if (this.isConnected && this.outlet?.inspector !== inspector) {
      this.outlet?.leave();
      this.outlet = { inspector, leave: telemetryOutlet(inspector, this) };
    }
    super.update(changed);
  }

  private readonly onProvided = (inspector: Inspector, leave?: Unsubscribe): void => {
    if (leave !== this.leaveProvider) this.leaveProvider?.();
    this.leaveProvider = leave;
    this.provided = inspector;
    this.requestUpdate();
  };
}
