import { Demand, effect, Signal } from '../../util/signals.js';
import type { Core } from '../core.js';
import { workbenchOf } from '../workbench/workbench.js';
import { sessionListOf } from './session-list.js';

/** The session that one list of calls is filtered by. A filter whose session is gone is cleared. */
export class SessionFilter {
  /** Why the filter was cleared. */
  readonly notice = new Signal<string | undefined>(undefined);
  private readonly given: Signal<string | undefined>;
  private readonly demand = new Demand(() => effect(() => this.review()));
  private lastSeen?: string;

  /** @param given The host's own choice, in place of the one that the tags share. It holds until the user picks. */
  constructor(
    private readonly core: Core,
    given?: string,
  ) {
    this.given = new Signal(given);
  }

  get id(): string | undefined {
    this.demand.join();
    return this.chosen;
  }

  pick(id: string | undefined): void {
    this.given.value = undefined;
    workbenchOf(this.core).session.value = id;
  }

  private get chosen(): string | undefined {
    return this.given.value ?? workbenchOf(this.core).session.value;
  }

  private review(): void {
    const { chosen } = this;
    const { isLoaded, sessions, error } = sessionListOf(this.core);
    if (!chosen || !isLoaded || error) return;
    if (sessions.some(({ id }) => id === chosen)) this.lastSeen = chosen;
    // A host may name a session before it has imported it.
    else if (!this.given.value || chosen === this.lastSeen) this.dropIfGone(chosen).catch(this.core.report);
  }

  /** The list of sessions may lag behind a new one, so the store has the last word. */
  private async dropIfGone(id: string): Promise<void> {
    if ((await sessionListOf(this.core).exists(id)) || this.chosen !== id) return;
    this.pick(undefined);
    this.notice.value = 'That session no longer exists, so its filter was cleared.';
  }
}
