import { canBeScratch } from '../../model/policy/permission.js';
import { standInNote } from '../../model/policy/stand-in.js';
import type { Answerer } from '../../model/saved-tests/questions.js';
import type { TestServer } from '../../model/saved-tests/run-step.js';
import type { Outcome, Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import { askHost } from '../calls/ask-host.js';
import type { Core } from '../core.js';
import { runInWorker } from '../worker/run-in-worker.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { features } from '../../features.js';

/** The page's servers, as one run of a test reaches them. */
export class TestServers {
  private readonly own = new Map<Server, Connection>();

  /** @param hasRoots A server that has the panel's roots may never ask again, so such a test needs a new connection. */
  constructor(
    private readonly core: Core,
    private readonly hasRoots: boolean,
    private readonly signal: AbortSignal,
  ) {}

  /** A stdio server gets a process of its own, so that the run tests the code as it is now. */
  async open(name: string | undefined, toolNames: string[], ask: Answerer): Promise<TestServer> {
    const { core, own, signal } = this;
    const servers = serversOf(core);
    const server = servers.requireRoute(name, toolNames);
    const needsOwn = server.isRestartable || (this.hasRoots && !server.target.transport && !server.missingSecrets);
    if (needsOwn && !own.has(server)) {
      const { Connection } = await features.client();
      const hooks = { signal, onRequest: ask, onLost: () => own.delete(server), stoppable: runInWorker };
      own.set(server, await Connection.open(server.target, hooks));
    }
    const connection = own.get(server) ?? (await server.ready()).connection;
    const { items } = await connection.list<Tool>('tools');
    const used = server.target.name ?? connection.info.name ?? server.name;
    const isOther = name !== undefined && name !== used && name !== server.name;
    return {
      name: isOther ? used : (name ?? used),
      canBeScratch: canBeScratch(server.target.hosted, used),
      tools: items,
      note: isOther ? standInNote(name, used) : undefined,
      callTool: async (tool, input, options) => {
        await askHost(core, server.name, tool.name, input);
        const call = (): Promise<Outcome> => connection.callTool(tool, input, options);
        return own.has(server) ? call() : server.replies.answering(ask, call);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.own.values()].map((connection) => connection.close()));
  }
}
