import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';

/** What a view says about watching. */
class WatchStatus {
  /** The last thing that the host had to say about it. */
  @tracked notice?: string;
  @tracked private isStopped = false;

  constructor(private readonly core: Core) {}

  get isWatching(): boolean {
    return !this.isStopped && serversOf(this.core).all.some(({ target }) => target.hosted?.watch);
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
