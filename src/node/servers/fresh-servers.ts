import { messageOf } from '../../util/errors.js';
import type { JsonObject } from '../../util/json/json.js';
import { canBeScratch, type Destination } from '../../model/policy/permission.js';
import type { Wanted } from '../../model/policy/pick-server.js';
import type { Outcome, Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import type { ConnectionHooks, RequestOptions, ServerRequest } from '../../transport/types.js';
import type { HostedServer } from '../../transport/links/channel.js';
import { chooseServer, openAll, requireTool } from './choose-server.js';
import { startEarly } from './start-early.js';
import { describeServer, type ServerConfig } from './server-config.js';
import { hostServer } from './host-server.js';
import { judgeInVm } from '../run-in-vm.js';
import { untilAborted } from '../../util/async.js';
import { asDeclined } from '../../model/calls/outcome.js';

export interface FreshServer extends Destination {
  tools: Tool[];
  /** What was wrong with its list of tools. */
  faults: string[];
  protocolVersion?: string;
  openedAt: number;
  runDir?: string;
  config: ServerConfig;
  ping(): Promise<number>;
  list: Connection['list'];
  callTool(tool: Tool, input: JsonObject, options: RequestOptions): Promise<Outcome>;
}

export interface Hooks extends Pick<ConnectionHooks, 'onTraffic' | 'fixture' | 'evictsNobody'> {
  signal: AbortSignal;
  /** In place of `hostServer`. */
  host?(config: ServerConfig): HostedServer;
  /** With it, connections are meant to last: they follow their lists, and give way to a process that needs their lock. */
  onEnded?(config: ServerConfig, how: 'lost' | 'wanted'): void;
}

/** New connections for one piece of work, so that a stdio server runs its code as it is now. */
export class FreshServers {
  /** Answers the servers' questions. Without it they are declined, and the call says so. */
  answer?: ConnectionHooks['onRequest'];
  /** For the connections that are made from now on. */
  declaresRoots = true;
  readonly opened = new Map<ServerConfig, Promise<FreshServer>>();
  private readonly closers = new Map<ServerConfig, (() => Promise<void>)[]>();
  private readonly declined: string[] = [];

  /** Settles once every server that `work` started has stopped. */
  static async use<T>(configs: ServerConfig[], hooks: Hooks, work: (servers: FreshServers) => Promise<T>): Promise<T> {
    const servers = new FreshServers(configs, hooks);
    try {
      return await work(servers);
    } finally {
      await servers.close();
    }
  }

  constructor(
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

  /** The next use of this server starts it again. */
  async stop(config: ServerConfig): Promise<void> {
    const closers = this.closers.get(config) ?? [];
    this.opened.delete(config);
    this.closers.delete(config);
    await Promise.all(closers.map((close) => close()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.closers.keys()].map((config) => this.stop(config)));
  }

  private readonly open = (config: ServerConfig): Promise<FreshServer> => {
    const server = this.opened.get(config) ?? this.connect(config);
    this.opened.set(config, server);
    return server;
  };

  private async connect(config: ServerConfig): Promise<FreshServer> {
    const described = describeServer(config);
    const { host = hostServer, onEnded, ...hooks } = this.hooks;
    const closers = this.closers.get(config) ?? [];
    const openedAt = Date.now();
    this.closers.set(config, closers);
    try {
      if (hooks.fixture && 'url' in config) throw new Error('A fixture needs a server that is run by a command.');
      const hosted = startEarly(host(config), hooks.fixture);
      closers.push(hosted.discard);
      // eslint-disable-next-line no-restricted-syntax -- The client loads while the server starts.
      const { Connection } = await import('./mcp-client.js');
      let server: FreshServer | undefined = undefined;
      const relist = (method: string): void => {
        if (method !== 'notifications/tools/list_changed' || !server) return;
        const listed = server;
        const relisted = connection.list<Tool>('tools').then(({ items }) => Object.assign(listed, { tools: items }));
        // If that fails, its connection is lost, and the next use starts it again.
        this.opened.set(
          config,
          relisted.catch(() => listed),
        );
      };
      const connection: Connection = await Connection.open(
        { hosted, protocol: config.protocol },
        {
          ...hooks,
          judgeOutput: judgeInVm,
          declaresRoots: this.declaresRoots,
          onRequest: (request) => (this.answer ?? this.decline)(request),
          onLost: () => void (this.opened.delete(config) && onEnded?.(config, 'lost')),
          ...(onEnded && { onNotification: relist, onWanted: () => onEnded(config, 'wanted') }),
        },
      );
      closers.push(() => connection.close());
      const { items, faults } = await untilAborted(connection.list<Tool>('tools'), hooks.signal);
      const name = config.name ?? connection.info.name ?? described.label;
      return (server = {
        name,
        canBeScratch: canBeScratch(described, name),
        usesRunFolder: described.usesRunFolder,
        tools: items,
        faults,
        protocolVersion: connection.info.protocolVersion,
        openedAt,
        runDir: connection.runDir,
        config,
        ping: () => connection.ping(),
        list: (kind) => connection.list(kind),
        callTool: (...call) => this.call(connection, ...call),
      });
    } catch (cause) {
      if (onEnded) await this.stop(config);
      throw new Error(`Cannot use the server "${config.name ?? described.label}". ${messageOf(cause)}`, { cause });
    }
  }

  private async call(connection: Connection, ...call: Parameters<FreshServer['callTool']>): Promise<Outcome> {
    const { length } = this.declined;
    const outcome = await connection.callTool(...call);
    const declined = this.declined[length];
    if (!declined) return outcome;
    const warning = `The server sent ${declined}, and nobody was there to answer. A test can give "roots" and "answers".`;
    return { ...asDeclined(outcome), warning: [outcome.warning, warning].filter(Boolean).join(' ') };
  }

  private readonly decline = async ({ method }: ServerRequest): Promise<JsonObject> => {
    this.declined.push(method);
    if (method === 'elicitation/create') return { action: 'cancel' };
    throw new Error('Nobody is there to answer.');
  };
}
