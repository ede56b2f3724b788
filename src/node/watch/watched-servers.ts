import type { SaveEvent } from '../../host/protocol.js';
import type { ServerDescription } from '../../model/servers/server-description.js';
import type { OpenChannel } from '../../transport/links/channel.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { hostServer } from '../servers/host-server.js';
import { describeServer, type ServerConfig, type WatchPatterns } from '../servers/server-config.js';
import { Activity } from './activity.js';
import { awaitComeback, isLoopback } from './comeback.js';
import { OwnWrites } from './own-writes.js';
import { SaveWatcher } from './save-watcher.js';
import { isCode, pathIn, Sources } from './sources.js';

export interface WatchOptions {
  /** Watches every server. Without it, only those whose config has `dev.watch`. */
  all?: boolean;
  /** Takes the place of the project's code. */
  paths?: WatchPatterns;
}

export interface SaveSubscription {
  /** Makes this subscriber the one page that reruns. */
  lead(): void;
  stop(): void;
}

export interface WatchedServer {
  config: ServerConfig;
  description: ServerDescription;
  open: OpenChannel;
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
  readonly ready: Promise<void>;
  private readonly activity = new Activity();
  private readonly watcher?: SaveWatcher;
  /** The last one leads. */
  private readonly listeners = new Set<(event: SaveEvent) => void>();
  private failure?: string;

  constructor(
    private readonly root: string,
    configs: ServerConfig[],
    private readonly options: WatchOptions & { signIn?: SignInHost; warn?(message: string): void },
  ) {
    this.all = configs.map((config) => this.serverOf(config));
    const sources = this.all.flatMap((server) => server.sources ?? []);
    if (sources.length) this.watcher = this.watch(sources);
    this.ready = this.watcher?.ready ?? Promise.resolve();
  }

  subscribe(listener: (event: SaveEvent) => void): SaveSubscription {
    const { listeners, failure } = this;
    listeners.add(listener);
    if (failure) listener({ type: 'stopped', text: failure });
    return {
      lead: () => void (listeners.delete(listener) && listeners.add(listener)),
      stop: () => void listeners.delete(listener),
    };
  }

  async close(): Promise<void> {
    this.listeners.clear();
    for (const { restart } of this.all) restart?.abort();
    await this.watcher?.stop();
  }

  private serverOf(config: ServerConfig): WatchedServer {
    const { all, paths, signIn } = this.options;
    // A save here does not change a server on another machine, unless the user says so.
    const isLocal = !('url' in config) || isLoopback(config.url) || paths;
    const watch = config.fault
      ? undefined
      : all && (isLocal || config.watch)
        ? 'always'
        : config.watch && 'once-started';
    const readSources = (): Sources => new Sources(this.root, config, [config.watch ?? [], paths ?? []].flat());
    const { open } = hostServer(config, signIn);
    return {
      config,
      description: { ...describeServer(config), watch },
      open: watch ? this.activity.follow(open) : open,
      sourceAge: () =>
        readSources()
          .codeChangedAt()
          .then((changedAt) => Date.now() - changedAt),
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
      onFailure: (cause) => this.emitText('stopped', (this.failure = `Saves are not watched. ${cause}`)),
    });
  }

  private handleSaves(files: string[]): void {
    const restarting: number[] = [];
    const names = files.map((file) => this.nameOf(file));
    for (const [index, server] of this.all.entries()) {
      const { config, sources } = server;
      if (!files.some((file) => sources?.has(file))) continue;
      if ('url' in config) {
        server.restart?.abort();
        server.restart = new AbortController();
        for (const listener of this.listeners) listener({ type: 'restarting', server: index });
        void awaitComeback(config.url, server.restart.signal, () => this.emitSaved([index], names));
      } else restarting.push(index);
    }
    if (restarting.length) this.emitSaved(restarting, names);
  }

  private emitSaved(servers: number[], files: string[]): void {
    const leader = [...this.listeners].at(-1);
    for (const listener of this.listeners) listener({ type: 'saved', servers, files, leads: listener === leader });
  }

  private emitText(type: 'notice' | 'stopped', text: string): void {
    this.options.warn?.(text);
    for (const listener of this.listeners) listener({ type, text });
  }

  private nameOf(file: string): string {
    return pathIn(this.root, file) ?? file;
  }
}
