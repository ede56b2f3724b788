import { ContextEvent, ContextRoot, createContext } from '@lit/context';
import type { PropertyValues } from 'lit';
import { getInspector, type Inspector } from '../../inspector/inspector.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { telemetryOf } from '../../inspector/core-services.js';
import type { Query, Service } from '../../inspector/service.js';
import { fire } from './events.js';
import { WatchingElement } from './watching-element.js';

export const inspectorContext = createContext<Inspector>(Symbol.for('mcp-inspector-elements.context'));

let root: ContextRoot | undefined;

/** Lets an inspector's `mcp-telemetry` events leave from `element`. */
export function telemetryOutlet(inspector: Inspector, element: Element): Unsubscribe {
  return inspector.use(telemetryOf).addOutlet((detail) => fire(element, 'mcp-telemetry', detail));
}

/** An element that uses the inspector of the provider above it, or else the page's default one. */
export class InspectorElement extends WatchingElement {
  private provided?: Inspector;
  private leaveProvider?: Unsubscribe;
  private outlet?: { inspector: Inspector; leave: Unsubscribe };
  private readonly queries = new Map<unknown, { inspector: Inspector; key: string; query: unknown }>();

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

  /** A part of the inspector, which every element shares. */
  protected use<T>(service: Service<T>): T {
    return this.inspector.use(service);
  }

  /** This element's own instance of a class. It is made anew when the inspector, or the JSON of `args`, changes. */
  protected query<T, Args extends unknown[]>(Kind: Query<T, Args>, ...args: Args): T {
    const { inspector } = this;
    const key = JSON.stringify(args);
    const known = this.queries.get(Kind);
    if (known?.inspector === inspector && known.key === key) return known.query as T;
    const query = inspector.query(Kind, ...args);
    this.queries.set(Kind, { inspector, key, query });
    return query;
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
