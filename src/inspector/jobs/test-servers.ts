import { features } from '../../features.js';
import { canBeScratch } from '../../model/policy/permission.js';
import { standInNote } from '../../model/policy/pick-server.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import type { Answerer } from '../../model/saved-tests/questions.js';
import type { TestServer } from '../../model/saved-tests/run-step.js';
import type { TestHost } from '../../model/saved-tests/runner.js';
import type { Outcome, Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import type { ConnectionHooks } from '../../transport/types.js';
import { untilAborted } from '../../util/async.js';
import { askHost } from '../calls/ask-host.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { syncOf } from '../sync/sync.js';
import { runInWorker } from '../worker/run-in-worker.js';
import { isRead } from '../../model/calls/reads.js';
import { judgeInPage } from '../calls/judge-in-page.js';

type Ask = NonNullable<ConnectionHooks['onRequest']>;

interface Opened {
  connection: Connection;
  openedAt: number;
  /** Of a connection of our own, which is too short-lived for its list to change. */
  tools?: Tool[];
}

/** The page's servers, as one run of a test or of a replay reaches them. */
export class TestServers {
  /** A process of its own could not start, or could not get the server's lock. */
  wasKeptOut = false;
  private readonly own = new Map<Server, Opened>();
  private starting?: Promise<unknown>;
  private takeOver?: (ask: Ask) => void;
  private readonly answerers = new Map<Server, Ask>();

  /** @param needsOwn Tells the servers that get a new process or connection. The others are called on the page's. */
  constructor(
    private readonly core: Core,
    private readonly needsOwn: (server: Server) => boolean,
    private readonly signal: AbortSignal,
    private readonly hooks: Pick<ConnectionHooks, 'fixture' | 'evictsNobody'> = {},
  ) {}

  /** Without `loadTest`, a test can run no other. */
  get host(): TestHost {
    const { uri: projectUri, secrets } = syncOf(this.core).files ?? {};
    return {
      openServer: (...wanted) => untilAborted(this.open(...wanted), this.signal),
      loadTest: (id) => Promise.reject(new Error(`Test not found: ${id}`)),
      stoppable: runInWorker,
      projectUri,
      variables: secrets?.variables,
    };
  }

  /** Lets the user answer the server from here on. `via` is the connection, unless that is the page's. */
  async handOver(server: Server): Promise<Pick<TestServer, 'openedAt' | 'runDir'> & { via?: Connection }> {
    const { connection, openedAt } = await this.connect(server, (request) => server.ask(request));
    return { openedAt, runDir: connection.runDir, via: this.own.get(server)?.connection };
  }

  /** Connects ahead of its use, which tries again if this fails. */
  start(server: Server): void {
    // A question waits for whoever will use it.
    const asker = new Promise<Ask>((resolve) => (this.takeOver = resolve));
    this.starting = Promise.allSettled([this.connect(server, async (request) => (await asker)(request))]);
  }

  async close(): Promise<void> {
    await this.starting;
    await Promise.all([...this.own.values()].map(({ connection }) => connection.close()));
  }

  private async connect(server: Server, ask: Ask): Promise<Opened> {
    const { own, answerers, signal } = this;
    answerers.set(server, ask);
    if (this.hooks.fixture && !server.isRestartable)
      throw new Error('A fixture needs a server that is run by a command.');
    if (!this.needsOwn(server) || server.missingSecrets) return server.ready();
    if (!own.has(server)) {
      const { Connection } = await features.client();
      const onRequest: Ask = (request) => (answerers.get(server) ?? ask)(request);
      const hooks = { ...this.hooks, signal, onRequest, onLost: () => own.delete(server), judgeOutput: judgeInPage };
      const openedAt = Date.now();
      const connection = await Connection.open(server.target, hooks).catch((error: unknown) => {
        this.wasKeptOut = error instanceof ConnectionError;
        throw error;
      });
      own.set(server, { connection, openedAt });
    }
    return own.get(server) as Opened;
  }

  private async open(name: string | undefined, toolNames: string[], ask: Answerer): Promise<TestServer> {
    const { core, own } = this;
    const server = serversOf(core).requireRoute(name, toolNames);
    this.takeOver?.(ask);
    await this.starting;
    const opened = await this.connect(server, ask);
    const { connection, openedAt } = opened;
    const { fetchedAt = 0, items } = server.tools.value;
    // A stdio server's list cannot be older than its process.
    const listed = server.isRestartable && fetchedAt >= openedAt ? items : undefined;
    const tools = (own.has(server) ? opened.tools : listed) ?? (await connection.list<Tool>('tools')).items;
    if (own.has(server)) opened.tools = tools;
    const used = server.target.name ?? connection.info.name ?? server.name;
    const isOther = name !== undefined && name !== used && name !== server.name;
    return {
      name: isOther ? used : (name ?? used),
      canBeScratch: own.has(server) && canBeScratch(server.target.hosted, used),
      tools,
      openedAt,
      runDir: connection.runDir,
      note: isOther ? standInNote(name, used) : undefined,
      callTool: async (tool, input, options) => {
        if (!isRead(tool)) await askHost(core, server.name, tool.name, input);
        const call = (): Promise<Outcome> => connection.callTool(tool, input, options);
        const outcome = await (own.has(server) ? call() : server.replies.answering(ask, call));
        this.wasKeptOut ||= outcome.isLockedOut === true;
        return outcome;
      },
    };
  }
}
