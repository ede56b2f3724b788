import { ContextEvent, ContextRoot, createContext } from '@lit/context';
import { nothing, type PropertyValues, render } from 'lit';
import { getInspector, type Inspector } from '../../inspector/inspector.js';
import type { Unsubscribe } from '../../util/emitter.js';
import {
  historyIdOf,
  type EventTargetTag,
  problemsOf,
  settingsOf,
  telemetryOf,
} from '../../inspector/core-services.js';
import type { Query, Service } from '../../inspector/service.js';
import { fire } from './events.js';
import { selfAndAncestors } from './ancestors.js';
import { type Action, RestrictedElement } from './restricted-element.js';
import { sharedSymbol } from '../../util/shared-symbol.js';

export const inspectorContext = createContext<Inspector>(sharedSymbol('context'));

let root: ContextRoot | undefined;

const targets = new WeakMap<Element, EventTargetTag>();

/** Makes `element` a target for an inspector's `mcp-telemetry` and `mcp-review` events. */
export function addEventTarget(inspector: Inspector, element: Element): Unsubscribe {
  const outlet: EventTargetTag = {
    telemetry: (detail) => fire(element, 'mcp-telemetry', detail),
    review: (detail) => fire(element, 'mcp-review', detail),
  };
  targets.set(element, outlet);
  return inspector.use(telemetryOf).addTarget(outlet);
}

/** An element that uses the inspector of the provider above it, or else the page's default one. */
export class InspectorElement extends RestrictedElement {
  private provided?: Inspector;
  private leaveProvider?: Unsubscribe;
  private eventTarget?: { inspector: Inspector; leave: Unsubscribe };
  private readonly queries = new Map<unknown, { historyId: object; key: string; query: unknown }>();
  private rendered?: { inspector: Inspector; historyId: object };

  /** For `formatTime`. */
  protected get timeZone(): string | undefined {
    return this.use(settingsOf).current.timeZone;
  }

  protected get hasSource(): boolean {
    return this.use(settingsOf).current.source !== undefined;
  }

  protected get inspector(): Inspector {
    return this.provided ?? getInspector();
  }

  /** Whether the history was erased, or got a new source, since the last render. */
  protected get isHistoryReset(): boolean {
    return this.rendered?.inspector === this.inspector && this.rendered.historyId !== this.use(historyIdOf);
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
    this.eventTarget?.leave();
    this.leaveProvider = this.eventTarget = undefined;
  }

  /** Whether to offer this for a call or record: the host allows it, and its `source` can do it. */
  protected may(action: Action): boolean {
    return this.allows(action) && !this.use(settingsOf).lacks(action);
  }

  /** A part of the inspector, which every element shares. */
  protected use<T>(service: Service<T>): T {
    return this.inspector.use(service);
  }

  /** This element's own instance of a class. It is made anew when the history, or the JSON of `args`, changes. */
  protected query<T, Args extends unknown[]>(Kind: Query<T, Args>, ...args: Args): T {
    const historyId = this.use(historyIdOf);
    const key = JSON.stringify(args);
    const known = this.queries.get(Kind);
    if (known?.historyId === historyId && known.key === key) return known.query as T;
    const query = this.inspector.query(Kind, ...args);
    this.queries.set(Kind, { historyId, key, query });
    return query;
  }

  protected override update(changed: PropertyValues): void {
    const { inspector } = this;
    if (this.isConnected && this.eventTarget?.inspector !== inspector) {
      this.eventTarget?.leave();
      this.eventTarget = { inspector, leave: addEventTarget(inspector, this) };
    }
    // Open rows, typed text and results live in the elements below, and belong to the history that is gone.
    if (this.isHistoryReset) render(nothing, this.renderRoot, this.renderOptions);
    this.rendered = { inspector, historyId: this.use(historyIdOf) };
    super.update(changed);
  }

  /** A failure is shown by the tag when this element has gone meanwhile, as the row of a rated record may. */
  protected override attempt(action: () => unknown): void {
    const report = this.use(problemsOf).reporter();
    this.use(telemetryOf).setActiveTargets(selfAndAncestors(this).flatMap((element) => targets.get(element) ?? []));
    super.attempt(async () => {
      try {
        await action();
      } catch (error) {
        if (this.isConnected || (error as Error | undefined)?.name === 'AbortError') throw error;
        report(error);
      }
    });
  }

  private readonly onProvided = (inspector: Inspector, leave?: Unsubscribe): void => {
    if (leave !== this.leaveProvider) this.leaveProvider?.();
    this.leaveProvider = leave;
    this.provided = inspector;
    this.requestUpdate();
  };
}

/** An element with no shadow root of its own, so that the styles and `::part()` of the tag around it reach its content. */
export class LightDomElement extends InspectorElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}
