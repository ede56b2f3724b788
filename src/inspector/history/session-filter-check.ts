import { Demand, effect, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import type { ListState } from './list-state.js';
import { sessionListOf } from './session-list.js';

/** Clears a list's session filter when that session is gone. */
export class SessionFilterCheck {
  /** Why the filter was cleared. */
  @tracked notice?: string;
  protected readonly demand = new Demand(() => effect(() => this.check()));
  private lastSeen?: string;

  constructor(
    private readonly core: Core,
    private readonly stateOf: () => ListState,
  ) {}

  private check(): void {
    const { filter, isSessionGiven } = this.stateOf();
    const { isLoaded, sessions, error } = sessionListOf(this.core);
    // A source lists only its newest sessions.
    if (!filter.session || !isLoaded || error || this.core.source) return;
    if (sessions.some(({ id }) => id === filter.session)) this.lastSeen = filter.session;
    else if (!isSessionGiven || filter.session === this.lastSeen) this.drop(filter.session).catch(this.core.report);
  }

  /** The cached list may lack a new session, so the store is asked again. */
  private async drop(id: string): Promise<void> {
    const state = this.stateOf();
    if ((await sessionListOf(this.core).exists(id)) || state.filter.session !== id) return;
    state.setUserFilter({ ...state.filter, session: undefined });
    this.notice = 'That session no longer exists, so its filter was cleared.';
  }
}
