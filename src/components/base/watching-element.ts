import { html, LitElement, nothing, type PropertyValues } from 'lit';
import { state } from 'lit/decorators.js';
import type { Subscribable, Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { banner } from '../widgets/notices.js';

/** An element that renders again when its sources change, and shows the failures of its own actions. */
export class WatchingElement extends LitElement {
  @state() private problem?: string;
  private readonly subscriptions = new Map<Subscribable, Unsubscribe>();

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.subscribeTo([]);
  }

  /** What to watch. It is asked before each render, so it may depend on properties. */
  protected sources(): (Subscribable | undefined)[] {
    return [];
  }

  protected override update(changed: PropertyValues): void {
    this.subscribeTo(this.isConnected ? this.sources() : []);
    super.update(changed);
  }

  /** Runs something that the user asked for. If it fails, `renderProblem` says why. */
  protected attempt(action: () => unknown): void {
    this.problem = undefined;
    (async () => action())().catch((error: unknown) => {
      // The user closed a picker or cancelled a call, and needs no telling.
      if ((error as Error | undefined)?.name !== 'AbortError') this.problem = messageOf(error);
    });
  }

  protected renderProblem(): unknown {
    return this.problem ? banner('error', html`${this.problem}`, () => (this.problem = undefined)) : nothing;
  }

  private subscribeTo(sources: (Subscribable | undefined)[]): void {
    for (const [source, unsubscribe] of this.subscriptions) {
      if (sources.includes(source)) continue;
      this.subscriptions.delete(source);
      unsubscribe();
    }
    for (const source of sources) {
      if (!source || this.subscriptions.has(source)) continue;
      this.subscriptions.set(
        source,
        source.subscribe(() => this.requestUpdate()),
      );
    }
  }
}
