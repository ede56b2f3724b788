import type { SaveEvent } from '../../host/protocol.js';
import type { ServerDescription } from '../../model/servers/server-description.js';
import type { HostedServer } from '../../transport/links/channel.js';
import { isLoopback } from '../http/loopback.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { hostServer } from '../servers/host-server.js';
import { describeServer, type ServerConfig, type WatchPatterns } from '../servers/server-config.js';
import { Activity } from './activity.js';
import { awaitRestart } from './await-restart.js';
import { OwnWrites } from './own-writes.js';
import { SaveWatcher } from './save-watcher.js';
import { isCode, pathIn, Sources } from './sources.js';

export interface WatchOptions {
  /** Watches every server. Without it, only those whose config has `dev.watch`. */
  all?: boolean;
  /** Watched instead of the project's code. */
  paths?: WatchPatterns;
}

export interface HostingOptions {
  watch?: WatchOptions;
  /** Without it, a server that needs a sign-in fails to connect. */
  signIn?: SignInHost;
  warn?(message: string): void;
  /** Reads the configs again, for a host that does not watch them. */
  readServers?(): Promise<ServerConfig[]>;
}

export interface WatchedServer extends HostedServer {
  config: ServerConfig;
  description: ServerDescription;
  /** Milliseconds since its code last changed. */
  sourceAge(): Promise<number>;
  /** Present while it is watched. */
  sources?: Sources;
  /** Ends the wait for an HTTP server's restart. */
  restart?: AbortController;
}

/** A host's servers, and the watcher that reports saves of their source. */
export class WatchedServers {
  readonly all: WatchedServer[];
  ready = Promise.resolve();

  private watcher?: SaveWatcher;

  constructor(
    private readonly root: string,
    configs: ServerConfig[],
    private readonly options: HostingOptions,
    private readonly emit: (event: SaveEvent) => void,
    readonly activity = new Activity(),
  ) {
    this.all = configs.map((config) => this.serverOf(config));
    this.startWatching();
  }

  /** What runs already goes on with the old settings. */
  replace(index: number, config: ServerConfig): WatchedServer {
    this.all[index]?.restart?.abort();
    const server = (this.all[index] = this.serverOf(config));
    void this.watcher?.stop();
    this.startWatching();
    return server;
  }

  async close(): Promise<void> {
    for (const { restart } of this.all) restart?.abort();
    await this.watcher?.stop();
  }

  private startWatching(): void {
    const sources = this.all.flatMap((server) => server.sources ?? []);
    this.watcher = sources.length ? this.watch(sources) : undefined;
    this.ready = this.watcher?.ready ?? Promise.resolve();
  }

  private serverOf(config: ServerConfig): WatchedServer {
    const { all, paths } = this.options.watch ?? {};
    // A save here does not change a server on another machine, unless the user says so.
    const isLocal = !('url' in config) || isLoopback(new URL(config.url)) || paths;
    const watch = config.fault
      ? undefined
      : all && (isLocal || config.watch)
        ? 'always'
        : config.watch && 'once-started';
    const readSources = (): Sources => new Sources(this.root, config, [config.watch ?? [], paths ?? []].flat());
    const hosted = hostServer(config, this.options.signIn);
    return {
      ...hosted,
      config,
      description: { ...describeServer(config), watch },
      open: this.activity.track(hosted.open, config),
      sourceAge: () => readSources().codeAge(),
      sources: watch && readSources(),
    };
  }

  private watch(sources: Sources[]): SaveWatcher {
    const scripts = sources.flatMap(({ named }) => named.filter(isCode));
    const writes = new OwnWrites(scripts, (file) =>
      this.emitText(
        'notice',
        `${this.nameOf(file)} seems to be written by the server, so that change restarted nothing.`,
      ),
    );
    return new SaveWatcher(sources, {
      isSave: (file, time) => writes.isSave(file, time, this.activity.wasBusyAt(time)),
      onBurst: (files) => {
        writes.restarted(files);
        this.handleSaves(files);
      },
      onFailure: (cause) => this.emitText('stopped', `Saves are not watched. ${cause}`),
    });
  }

  private handleSaves(files: string[]): void {
    const restarting: number[] = [];
    const names = files.map((file) => this.nameOf(file));
    const emitSaved = (servers: number[]): void => this.emit({ type: 'saved', servers, files: names, leads: false });
    for (const [index, server] of this.all.entries()) {
      const { config, sources } = server;
      if (!sources?.isAffectedBy(files)) continue;
      if ('url' in config) {
        server.restart?.abort();
        server.restart = new AbortController();
        this.emit({ type: 'restarting', server: index });
        void awaitRestart(config.url, server.restart.signal, () => emitSaved([index]));
      } else restarting.push(index);
    }
    if (restarting.length) emitSaved(restarting);
    this.watcher?.addImports();
  }

  private emitText(type: 'notice' | 'stopped', text: string): void {
    this.options.warn?.(text);
    this.emit({ type, text });
  }

  private nameOf(file: string): string {
    return pathIn(this.root, file) ?? file;
  }
}
