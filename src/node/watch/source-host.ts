import type { LaunchedServer, SourceNews } from '../../model/servers/bridge-protocol.js';
import type { HostedServer } from '../../transport/links/channel.js';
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

/** A page that hears of saves. */
export interface SavesListener {
  /** Makes it the one page that reruns. */
  lead(): void;
  stop(): void;
}

interface Entry {
  config: ServerConfig;
  watch: LaunchedServer['watch'];
  /** Present while it is watched. */
  sources?: Sources;
  comeback?: AbortController;
}

/** A host's servers together with their source: it tells pages of saves, and how old a server's code is. */
export class SourceHost {
  /** What a page may know of them. Their places in this list name them. */
  readonly launched: LaunchedServer[];
  readonly hosted: HostedServer[];
  readonly ready: Promise<void>;
  private readonly entries: Entry[];
  private readonly activity = new Activity();
  private readonly watcher?: SaveWatcher;
  /** The last one leads. */
  private readonly listeners = new Set<(news: SourceNews) => void>();
  private failure?: string;

  constructor(
    private readonly root: string,
    configs: ServerConfig[],
    private readonly options: WatchOptions & { signIn?: SignInHost; warn?(message: string): void },
  ) {
    this.entries = configs.map((config) => this.entryOf(config));
    this.launched = this.entries.map(({ config, watch }) => ({ ...describeServer(config), watch }));
    this.hosted = this.entries.map((entry) => {
      const server = hostServer(entry.config, options.signIn);
      return entry.sources ? { ...server, open: this.activity.follow(server.open) } : server;
    });
    const sources = this.entries.flatMap((entry) => entry.sources ?? []);
    if (sources.length) this.watcher = this.watch(sources);
    this.ready = this.watcher?.ready ?? Promise.resolve();
  }

  /** How many milliseconds ago a server's code last changed. An age, since the page may have another clock. */
  async ageOf(index: number): Promise<number> {
    const config = this.entries[index]?.config;
    if (!config) throw new TypeError(`There is no server number ${index}.`);
    const changedAt = await this.sourcesOf(config).codeChangedAt();
    return Date.now() - changedAt;
  }

  listen(listener: (news: SourceNews) => void): SavesListener {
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
    for (const { comeback } of this.entries) comeback?.abort();
    await this.watcher?.stop();
  }

  private entryOf(config: ServerConfig): Entry {
    const { all, paths } = this.options;
    // A save here does not change a server on another machine, unless the user says so.
    const isNear = !('url' in config) || isLoopback(config.url) || paths;
    const watch = config.fault
      ? undefined
      : all && (isNear || config.watch)
        ? 'always'
        : config.watch && 'once-started';
    return { config, watch, sources: watch && this.sourcesOf(config) };
  }

  private sourcesOf(config: ServerConfig): Sources {
    return new Sources(this.root, config, [config.watch ?? [], this.options.paths ?? []].flat());
  }

  private watch(sources: Sources[]): SaveWatcher {
    const scripts = sources.flatMap(({ named }) => named.filter(isCode));
    const writes = new OwnWrites(scripts, (file) =>
      this.say('notice', `${this.nameOf(file)} seems to be written by the server, so that change restarted nothing.`),
    );
    return new SaveWatcher(sources, {
      isSave: (file, time) => writes.isSave(file, time, this.activity.wasBusyAt(time)),
      onBurst: (files) => {
        writes.restarted(files);
        this.takeSaves(files);
      },
      onFailure: (cause) => this.say('stopped', (this.failure = `Saves are not watched. ${cause}`)),
    });
  }

  private takeSaves(files: string[]): void {
    const restarting: number[] = [];
    const names = files.map((file) => this.nameOf(file));
    for (const [index, entry] of this.entries.entries()) {
      const { config, sources } = entry;
      if (!files.some((file) => sources?.has(file))) continue;
      if ('url' in config) {
        entry.comeback?.abort();
        entry.comeback = new AbortController();
        for (const listener of this.listeners) listener({ type: 'restarting', server: index });
        void awaitComeback(config.url, entry.comeback.signal, () => this.tellSaved([index], names));
      } else restarting.push(index);
    }
    if (restarting.length) this.tellSaved(restarting, names);
  }

  private tellSaved(servers: number[], files: string[]): void {
    const leader = [...this.listeners].at(-1);
    for (const listener of this.listeners) listener({ type: 'saved', servers, files, leads: listener === leader });
  }

  private say(type: 'notice' | 'stopped', text: string): void {
    this.options.warn?.(text);
    for (const listener of this.listeners) listener({ type, text });
  }

  private nameOf(file: string): string {
    return pathIn(this.root, file) ?? file;
  }
}
