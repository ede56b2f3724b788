import { messageOf } from '../../util/errors.js';
import type { JsonObject } from '../../util/json/json.js';
import { canBeScratch, type Destination } from '../../model/policy/permission.js';
import type { Outcome, Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import type { ConnectionHooks, RequestOptions, ServerRequest } from '../../transport/types.js';
import { chooseServer, openAll, requireTool, type Wanted } from './choose-server.js';
import { startEarly } from './start-early.js';
import { describeServer, type ServerConfig } from './server-config.js';
import { hostServer } from './host-server.js';
import { runInVm } from '../run-in-vm.js';
import { untilAborted } from '../../util/async.js';

export interface FreshServer extends Destination {
  tools: Tool[];
  /** What was wrong with its list of tools. */
  faults: string[];
  protocolVersion?: string;
  openedAt: number;
  runDir?: string;
  config: ServerConfig;
  callTool(tool: Tool, input: JsonObject, options: RequestOptions): Promise<Outcome>;
}

interface Hooks extends Pick<ConnectionHooks, 'onTraffic'> {
  signal: AbortSignal;
}

/** New connections for one piece of work, so that a stdio server runs its code as it is now. */
export class FreshServers {
  /** Answers the servers' questions. Without it they are declined, and the call says so. */
  answer?: ConnectionHooks['onRequest'];
  private readonly opened = new Map<ServerConfig, Promise<FreshServer>>();
  private readonly closers: (() => Promise<void>)[] = [];
  private declined?: string;

  /** Settles once every server that `work` started has stopped. */
  static async use<T>(configs: ServerConfig[], hooks: Hooks, work: (servers: FreshServers) => Promise<T>): Promise<T> {
    const servers = new FreshServers(configs, hooks);
    try {
      return await work(servers);
    } finally {
      await Promise.all(servers.closers.map((close) => close()));
    }
  }

  private constructor(
    private readonly configs: ServerConfig[],
    private readonly hooks: Hooks,
  ) {}

  /** The server of that name, or with no name all that can be used. */
  async all(name?: string): Promise<{ servers: FreshServer[]; faults: string[] }> {
    if (!name) return openAll(this.configs, this.open);
    return { servers: [(await this.choose({ name, toolNames: [] })).server], faults: [] };
  }

  choose(wanted: Wanted): Promise<{ server: FreshServer; note?: string }> {
    return chooseServer(this.configs, wanted, this.open);
  }

  async withTool(
    toolName: string,
    wanted: Omit<Wanted, 'toolNames'> = {},
  ): Promise<{ server: FreshServer; tool: Tool; note?: string }> {
    const chosen = await this.choose({ ...wanted, toolNames: [toolName] });
    return { ...chosen, tool: requireTool(chosen.server, toolName) };
  }

  private readonly open = (config: ServerConfig): Promise<FreshServer> => {
    const server = this.opened.get(config) ?? this.connect(config);
    this.opened.set(config, server);
    return server;
  };

  private async connect(config: ServerConfig): Promise<FreshServer> {
    const described = describeServer(config);
    const { label } = described;
    const openedAt = Date.now();
    try {
      const hosted = startEarly(hostServer(config));
      this.closers.push(hosted.discard);
      // eslint-disable-next-line no-restricted-syntax -- The client loads while the server starts.
      const { Connection } = await import('../../transport/connection/connection.js');
      const onRequest: ConnectionHooks['onRequest'] = (request) => (this.answer ?? this.decline)(request);
      const hooks = { ...this.hooks, onRequest, onLost: () => this.opened.delete(config), stoppable: runInVm };
      const connection = await Connection.open({ hosted }, hooks);
      this.closers.push(() => connection.close());
      const { items, faults } = await untilAborted(connection.list<Tool>('tools'), hooks.signal);
      const { protocolVersion } = connection.info;
      const name = config.name ?? connection.info.name ?? label;
      const callTool: FreshServer['callTool'] = (...call) => this.call(connection, ...call);
      return {
        name,
        canBeScratch: canBeScratch(described, name),
        tools: items,
        faults,
        protocolVersion,
        openedAt,
        runDir: connection.runDir,
        config,
        callTool,
      };
    } catch (cause) {
      throw new Error(`Cannot use the server "${config.name ?? label}". ${messageOf(cause)}`, { cause });
    }
  }

  private async call(connection: Connection, ...call: Parameters<FreshServer['callTool']>): Promise<Outcome> {
    this.declined = undefined;
    const outcome = await connection.callTool(...call);
    if (!this.declined) return outcome;
    const warning = `The server sent ${this.declined}, and nobody was there to answer. A test can give "roots" and "answers".`;
    return { ...outcome, warning: [outcome.warning, warning].filter(Boolean).join(' ') };
  }

  private readonly decline = async ({ method }: ServerRequest): Promise<JsonObject> => {
    this.declined = method;
    if (method === 'elicitation/create') return { action: 'cancel' };
    throw new Error('Nobody is there to answer.');
  };
}
