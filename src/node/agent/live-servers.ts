import { stateLost } from '../../model/servers/locks.js';
import { untilAborted } from '../../util/async.js';
import { coalesce } from '../../util/coalesce.js';
import { isLoopback } from '../http/loopback.js';
import { projectPolicy } from '../policy/project-policy.js';
import { type FreshServer, FreshServers } from '../servers/fresh-servers.js';
import { describeServer, type ServerConfig } from '../servers/server-config.js';
import { Sources } from '../watch/sources.js';

const restarted = (cause: string): string =>
  `The server was restarted, since ${cause}. What it kept in memory is lost.`;

/** What a process was started with. */
interface Start {
  sources?: Sources;
  scratch?: string;
}

/** One process for each server, which lasts until its code changes, so that the agent's calls can build on each other. */
export class LiveServers {
  private readonly lifetime = new AbortController();
  private readonly servers: FreshServers;
  private readonly starts = new WeakMap<FreshServer, Start>();
  /** Why a server's last process ended, until the agent has been told. */
  private readonly endings = new Map<ServerConfig, string>();
  private readonly calls = new Map<Promise<unknown>, ServerConfig>();

  constructor(
    configs: ServerConfig[],
    private readonly root: string,
  ) {
    this.servers = new FreshServers(configs, {
      signal: this.lifetime.signal,
      onEnded: (config, how) => {
        const name = config.name ?? describeServer(config).label;
        void this.stop(
          config,
          how === 'wanted' ? `${stateLost(name)} It was started again.` : restarted('it had ended'),
        );
      },
    });
  }

  /** For looking at the servers as their code is now. */
  async look<T>(signal: AbortSignal, work: (servers: FreshServers) => Promise<T>): Promise<T> {
    await untilAborted(this.dropOutdated(), signal);
    const found = await untilAborted(work(this.servers), signal);
    for (const server of await untilAborted(this.running(), signal)) this.startOf(server);
    return found;
  }

  /** Holds a call's server, which is not restarted meanwhile. `note` tells of a restart since its last call. */
  async during<T>({ config }: FreshServer, call: Promise<T>): Promise<{ value: T; note?: string }> {
    const note = this.endings.get(config);
    this.endings.delete(config);
    this.calls.set(call, config);
    return { value: await call.finally(() => this.calls.delete(call)), note };
  }

  /** Once its calls have ended. */
  async stop(config: ServerConfig, note: string): Promise<void> {
    await Promise.allSettled([...this.calls].flatMap(([call, its]) => (its === config ? [call] : [])));
    this.endings.set(config, note);
    await this.servers.stop(config);
  }

  close(): Promise<void> {
    this.lifetime.abort();
    return this.servers.close();
  }

  private scratchOf({ name }: FreshServer): string | undefined {
    return JSON.stringify(projectPolicy(this.root).scratch.get(name));
  }

  private async running(): Promise<FreshServer[]> {
    const attempts = await Promise.allSettled(this.servers.opened.values());
    return attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
  }

  private startOf(server: FreshServer): Start {
    const { config } = server;
    const isLocal = !('url' in config) || isLoopback(new URL(config.url));
    const start = this.starts.get(server) ?? {
      sources: isLocal ? new Sources(this.root, config, [config.watch ?? []].flat()) : undefined,
      scratch: this.scratchOf(server),
    };
    this.starts.set(server, start);
    return start;
  }

  private async whyOutdated(server: FreshServer): Promise<string | undefined> {
    const { sources, scratch } = this.startOf(server);
    if (scratch !== this.scratchOf(server)) return 'its entry in the policy changed';
    const age = await sources?.codeAge().catch(() => undefined);
    if (sources && age === undefined) return 'the project is too large to tell whether its code changed';
    if (age !== undefined && Date.now() - age >= server.openedAt) return 'its code changed';
    if (!('url' in server.config)) return undefined;
    return server.ping().then(
      () => undefined,
      () => 'its session had ended',
    );
  }

  private readonly dropOutdated = coalesce(async () => {
    for (const server of await this.running()) {
      const cause = await this.whyOutdated(server);
      if (cause) await this.stop(server.config, restarted(cause));
    }
  });
}
