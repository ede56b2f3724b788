import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';
import type { RecordSummary } from '../../model/types.js';

/** What a view says about watching. */
class WatchStatus {
  /** The last thing that the host had to say about it. */
  @tracked notice?: string;
  @tracked private isStopped = false;
  /** The latest calls of the records that a save did not rerun. */
  @tracked private heldBack = new Set<string>();

  constructor(private readonly core: Core) {}

  get isWatching(): boolean {
    return !this.isStopped && serversOf(this.core).all.some(({ target }) => target.hosted?.watch);
  }

  /** Whether a save has left it for the user to rerun, who has not done so since. */
  waits({ latest }: RecordSummary): boolean {
    return this.heldBack.has(latest.id);
  }

  holdBack({ latest }: RecordSummary): void {
    this.heldBack = new Set(this.heldBack).add(latest.id);
  }

  take({ type, text }: { type: 'notice' | 'stopped'; text: string }): void {
    this.notice = text;
    this.isStopped = type === 'stopped';
  }

  reset(): void {
    this.notice = undefined;
    this.isStopped = false;
  }
}

export const watchStatusOf = service('watchStatus', 'page', (core) => new WatchStatus(core));
