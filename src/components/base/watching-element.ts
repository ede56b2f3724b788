import { html, LitElement, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { effect } from '../../util/signals.js';
import { banner } from '../widgets/notices.js';
import { focusNear, focusTargetsAround } from './focus-near.js';
import { followPageLanguage } from './page-language.js';
import { exportParts, nameParts } from './parts.js';

export function focusedIn(root: DocumentOrShadowRoot | null): Element | null {
  const active = root?.activeElement ?? null;
  return (active && focusedIn(active.shadowRoot)) ?? active;
}

/** An element that renders again when a signal that it read changes, and shows the failures of its own actions. */
export class WatchingElement extends LitElement {
  @state() private problem?: string;
  private stopWatching?: Unsubscribe;

  override connectedCallback(): void {
    super.connectedCallback();
    followPageLanguage();
    exportParts(this, WatchingElement);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopWatching?.();
  }

  /** A tag that a server rendered has none of its properties yet, and without them it would show and allow too much. */
  protected override scheduleUpdate(): void | Promise<unknown> {
    const deferred = this.hasUpdated ? undefined : this.closest('[defer-hydration]');
    if (!deferred?.localName.startsWith('mcp-')) return super.scheduleUpdate();
    const hydrated = new Promise((resolve) =>
      new MutationObserver(resolve).observe(deferred, { attributeFilter: ['defer-hydration'] }),
    );
    return hydrated.then(() => this.scheduleUpdate());
  }

  protected override performUpdate(): void {
    if (!this.isUpdatePending) return;
    this.stopWatching?.();
    if (!this.isConnected) return super.performUpdate();
    const pressed = focusedIn(this.shadowRoot)?.closest('button:focus-visible');
    const targets = focusTargetsAround(pressed);
    let hasRendered = false;
    // An effect runs at once after each change. Only its first pass renders, so that Lit can gather the rest.
    this.stopWatching = effect(() => {
      if (hasRendered) return this.requestUpdate();
      hasRendered = true;
      super.performUpdate();
    });
    nameParts(this.renderRoot);
    // A button that removes itself. The timer lets a view that knows a better place go first.
    if (pressed?.isConnected === false) setTimeout(() => focusNear(targets));
  }

  /** Runs something that the user asked for. If it fails, `renderProblem` says why. */
  protected attempt(action: () => unknown): void {
    this.problem = undefined;
    (async () => action())().catch((error: unknown) => {
      // The user closed a picker or cancelled a call, which is no failure.
      if ((error as Error | undefined)?.name !== 'AbortError') this.problem = messageOf(error);
    });
  }

  protected clearProblem(): void {
    this.problem = undefined;
  }

  protected renderProblem(): unknown {
    return this.problem ? banner('error', html`${this.problem}`, () => (this.problem = undefined)) : nothing;
  }
}
