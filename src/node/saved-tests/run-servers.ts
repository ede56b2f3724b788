import { messageOf } from '../../util/errors.js';
import type { Answerer } from '../../model/saved-tests/questions.js';
import type { TestServer } from '../../model/saved-tests/run-step.js';
import type { Tool } from '../../model/types.js';
import { Connection } from '../../transport/connection/connection.js';
import { hostServer } from '../servers/host-server.js';
import { describeServer, type ServerConfig } from '../servers/server-config.js';
import { testInVm } from './match-in-vm.js';

const NO_SERVER =
  'No server was named on the command line. The user must add one there, as in: agent -- node server.js';

const quoted = (names: (string | undefined)[]): string => names.map((name) => `"${name}"`).join(', ');

/** The connections of one run. Each server starts when the run first needs it. */
export class RunServers {
  private readonly opened = new Map<ServerConfig, TestServer>();
  private readonly connections: Connection[] = [];

  constructor(
    private readonly configs: ServerConfig[],
    private readonly signal: AbortSignal,
  ) {}

  async open(name: string | undefined, _toolNames: string[], ask: Answerer): Promise<TestServer> {
    const config = this.choose(name);
    const server = this.opened.get(config) ?? (await this.connect(config, ask));
    this.opened.set(config, server);
    if (name === undefined || name === server.name) return server;
    throw new Error(
      `There is no server "${name}". The one that was given calls itself "${server.name}"; --name gives it another name.`,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.connections.map((connection) => connection.close()));
  }

  private choose(name: string | undefined): ServerConfig {
    const [first, ...others] = this.configs;
    if (!first) throw new Error(NO_SERVER);
    // A server without a name of ours is alone, and says its name once it runs.
    if (!others.length && (name === undefined || first.name === undefined)) return first;
    const names = quoted(this.configs.map((config) => config.name));
    if (name === undefined) throw new Error(`The test needs a "server", since there are several: ${names}.`);
    const config = this.configs.find((candidate) => candidate.name === name);
    if (!config) throw new Error(`There is no server "${name}". The servers are: ${names}.`);
    return config;
  }

  private async connect(config: ServerConfig, ask: Answerer): Promise<TestServer> {
    const { signal } = this;
    const { label } = describeServer(config);
    try {
      const hooks = { signal, onRequest: ask, onLost: () => this.opened.delete(config), testPatterns: testInVm };
      const connection = await Connection.open({ hosted: hostServer(config) }, hooks);
      this.connections.push(connection);
      const { items } = await untilAborted(connection.list<Tool>('tools'), signal);
      return {
        name: config.name ?? connection.info.name ?? label,
        tools: items,
        callTool: (tool, input, options) => connection.callTool(tool, input, options),
      };
    } catch (cause) {
      throw new Error(`Cannot use the server "${config.name ?? label}". ${messageOf(cause)}`, { cause });
    }
  }
}

/** A listing takes no signal. The one that is left behind ends when its connection closes. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.finally(() => signal.removeEventListener('abort', abort)).then(resolve, reject);
  });
}
