import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import { jobsOf } from '../jobs/jobs.js';
import { service } from '../service.js';
import type { Server } from './server.js';
import { serversOf } from './servers.js';

/** A tag that is being moved is out of the page for a moment, and keeps its connection. */
const LINGER_MS = 1000;

export interface ServerLease {
  /** Releases it now, as when the tag names another server. */
  release(): void;
  /** Releases it once no work is running. For a tag that left the page, and may come back. */
  releaseWhenIdle(): void;
}

/** The servers that tags name by URL. Tags with one URL share a connection, which closes when the last one releases it. */
class LeasedServers {
  private readonly leases = new Map<ServerLease, Server>();

  constructor(private readonly core: Core) {}

  /** Throws if the URL cannot be used. */
  lease(url: string): ServerLease {
    const { core, leases } = this;
    const servers = serversOf(core);
    const shared = [...leases.values()].find((other) => other.target.url === url && servers.all.includes(other));
    const server = shared ?? servers.add({ url });
    if (!shared) server.start();
    const lease: ServerLease = {
      release() {
        if (leases.delete(lease) && ![...leases.values()].includes(server)) servers.remove(server).catch(core.report);
      },
      releaseWhenIdle() {
        setTimeout(() => {
          const isBusy = activeCallsOf(core).active.length || jobsOf(core).current?.isRunning;
          if (isBusy && leases.has(lease)) lease.releaseWhenIdle();
          else lease.release();
        }, LINGER_MS);
      },
    };
    leases.set(lease, server);
    return lease;
  }
}

export const leasedServersOf = service('leasedServers', 'page', (core) => new LeasedServers(core));
