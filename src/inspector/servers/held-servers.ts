import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import { jobsOf } from '../jobs/jobs.js';
import { service } from '../service.js';
import type { Server } from './server.js';
import { serversOf } from './servers.js';

/** A tag that is being moved is out of the page for a moment, and keeps its connection. */
const LINGER_MS = 1000;

export interface Hold {
  /** The holder wants another server, or none. */
  release(): void;
  /** The holder left the page. It may come back, and the work that it began goes on. */
  releaseWhenIdle(): void;
}

/** The servers that tags name by URL. Tags with one URL share a connection, which ends when the last one lets go. */
class HeldServers {
  private readonly holds = new Map<Hold, Server>();

  constructor(private readonly core: Core) {}

  /** Throws if the URL cannot be used. */
  hold(url: string): Hold {
    const { core, holds } = this;
    const servers = serversOf(core);
    const shared = [...holds.values()].find((held) => held.target.url === url && servers.all.includes(held));
    const server = shared ?? servers.add({ url });
    if (!shared) server.start();
    const hold: Hold = {
      release() {
        if (holds.delete(hold) && ![...holds.values()].includes(server)) servers.remove(server).catch(core.report);
      },
      releaseWhenIdle() {
        setTimeout(() => {
          const isBusy = activeCallsOf(core).active.length || jobsOf(core).current?.isRunning;
          if (isBusy && holds.has(hold)) hold.releaseWhenIdle();
          else hold.release();
        }, LINGER_MS);
      },
    };
    holds.set(hold, server);
    return hold;
  }
}

export const heldServersOf = service('heldServers', 'page', (core) => new HeldServers(core));
