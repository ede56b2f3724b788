import { type FSWatcher, watch } from 'chokidar';
import type { Stats } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '../../util/errors.js';
import { MAX_PATHS, type Sources, TOO_MANY } from './sources.js';
import { hasCode } from '../system.js';

/** Saves this close together are reported as one burst. */
const DEBOUNCE_MS = 50;
const LISTING_MS = 1000;

interface Listener {
  /** Whether a change at that time counts. */
  isSave(file: string, time: number): boolean;
  onBurst(files: string[]): void;
  /** Watching has stopped for good. */
  onFailure(cause: string): void;
}

/** Watches the files of some servers, and reports each burst of saves once it is over. */
export class SaveWatcher {
  /** Resolves once every save will be seen, or watching has failed. */
  readonly ready: Promise<void>;
  private watcher?: FSWatcher;
  private isStopped = false;
  /** When it last began to watch a folder. */
  private addedAt = Date.now();
  private readonly saved = new Set<string>();
  private debounce?: NodeJS.Timeout;

  constructor(
    private readonly sources: Sources[],
    private readonly listener: Listener,
  ) {
    this.ready = this.start().catch((error: unknown) => this.fail(error));
  }

  /** A save may have brought an import from a folder that is not watched yet. */
  addImports(): void {
    const folders = this.sources.flatMap((it) => it.importedFolders);
    const watched = folders.length ? this.watcher?.getWatched() : undefined;
    const added = folders.filter((folder) => watched && !watched[folder]?.length);
    if (added.length) this.addedAt = Date.now();
    this.watcher?.add(added);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.debounce);
    await this.watcher?.close();
  }

  private async start(): Promise<void> {
    const { sources } = this;
    const ignored = (path: string, stats?: Stats): boolean =>
      stats !== undefined && !sources.some((it) => (stats.isDirectory() ? it.mayContain(path) : it.has(path)));
    const folders = [...new Set(sources.flatMap((it) => it.folders))];
    const options = { ignored, alwaysStat: true, followSymlinks: false, ignorePermissionErrors: true, atomic: false };
    const watcher = (this.watcher = watch(folders, options));
    let found: number | undefined = 0;
    await new Promise<void>((done, fail) => {
      watcher.on('all', (event, path, stats) => {
        if (found !== undefined && ++found > MAX_PATHS) fail(new Error(TOO_MANY));
        // The first pass lists every file, and one of them may have been saved since it began.
        const isListing = found !== undefined || Date.now() - this.addedAt < LISTING_MS;
        const isOld = isListing && event === 'add' && (stats?.ctimeMs ?? 0) < this.addedAt;
        if (!isOld && !event.endsWith('Dir')) this.onChange(resolve(path), stats);
      });
      watcher.on('error', (error) => {
        // A folder was deleted while it was being read.
        if (hasCode(error, 'ENOENT')) return;
        this.fail(error);
        done();
      });
      watcher.once('ready', () => {
        found = undefined;
        done();
      });
    });
  }

  private onChange(file: string, stats?: Stats): void {
    if (this.isStopped || !this.sources.some((it) => it.has(file))) return;
    // The file's own time is the more exact, unless its disk has another clock.
    const now = Date.now();
    const time = stats && Math.abs(now - stats.ctimeMs) < 1000 ? stats.ctimeMs : now;
    if (!this.listener.isSave(file, time)) return;
    this.saved.add(file);
    clearTimeout(this.debounce);
    this.debounce = setTimeout(() => {
      const files = [...this.saved];
      this.saved.clear();
      this.listener.onBurst(files);
    }, DEBOUNCE_MS);
  }

  private fail(error: unknown): void {
    if (!this.isStopped) this.listener.onFailure(messageOf(error));
    void this.stop();
  }
}
