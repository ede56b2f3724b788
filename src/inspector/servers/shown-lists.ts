import type { RefreshReason } from '../../transport/connection/catalogue.js';
import { Demand, effect, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import type { ListKind, LiveConnection, Server } from './server.js';
import { serversOf } from './servers.js';

/** Some lists of every server, for one view. They are refreshed when it appears, and on each new connection. */
export class ShownLists {
  private readonly demand = new Demand(() => {
    const seen = new WeakSet<LiveConnection>();
    return effect(() => {
      for (const server of serversOf(this.core).within(this.scope)) {
        if (!server.live || seen.has(server.live)) continue;
        seen.add(server.live);
        untracked(() => this.refresh('use', [server]));
      }
    });
  });

  constructor(
    private readonly core: Core,
    readonly kinds: ListKind[],
    /** The one server to show. */
    private readonly scope?: string,
  ) {}

  get servers(): Server[] {
    this.demand.join();
    return serversOf(this.core).within(this.scope);
  }

  /** A failure shows in the list's state. */
  refresh(reason: RefreshReason, servers = serversOf(this.core).within(this.scope)): void {
    for (const server of servers) if (server.live) for (const kind of this.kinds) void server.refresh(kind, reason);
  }
}
