import { type FSWatcher, watch } from 'chokidar';
import type { Stats } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { RECORDS_PATH } from '../../model/product.js';
import { DATA_FOLDER, isInspectorFile, RESULTS_FOLDER, RUNNING_FOLDER, TRAFFIC_FOLDER } from '../../project/paths.js';
import type { FileNews, ProjectFiles } from '../../project/project-files.js';
import { HEARTBEAT_MS } from '../../project/traffic/format.js';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { hasCode } from '../system.js';

const BATCH_MS = 50;
const RESTART_MS = 200;
const RETRY_MS = 2000;

/** A writer's lock is a folder too, which comes and goes. */
const isPassing = (path: string): boolean => /\.(tmp|lock)$/.test(path);

const isOurFolder = (path: string): boolean =>
  path === '' ||
  path === dirname(RECORDS_PATH) ||
  (`${path}/`.startsWith(`${DATA_FOLDER}/`) && !`${path}/`.startsWith(`${RUNNING_FOLDER}/`));

/**
 * Watches the inspector's files in a project. Only folders are watched, since they report on their files, and a
 * project may have thousands of results. When a folder comes or goes, as in a checkout, the watch restarts:
 * a system's watch stays with a deleted folder, and misses what a new one got in its first moment.
 */
export class ProjectWatcher {
  private watcher?: FSWatcher;
  private isStopped = false;
  private readonly changed = new Set<string>();
  private readonly logs = new Map<string, { size?: number; seenAt: number }>();
  private batchTimer?: NodeJS.Timeout;
  private restartTimer?: NodeJS.Timeout;

  constructor(
    private readonly files: Required<Pick<ProjectFiles, 'stat'>> & { root: string },
    private readonly listener: (news: FileNews) => void,
  ) {
    this.restart();
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.batchTimer);
    clearTimeout(this.restartTimer);
    void this.watcher?.close();
  }

  private restart(): void {
    this.restartTimer = undefined;
    this.start().catch((error: unknown) => {
      this.emit({ stopped: messageOf(error) });
      this.restartSoon(RETRY_MS);
    });
  }

  private readonly start = coalesce(async () => {
    await this.watcher?.close();
    // This throws while the project folder is away.
    await this.files.stat(RECORDS_PATH);
    if (this.isStopped) return;
    const { root } = this.files;
    const folders = new Set([root]);
    const ignored = (file: string, stats?: Stats): boolean =>
      !isOurFolder(this.pathOf(file)) || isPassing(file) || stats?.isDirectory() === false;
    this.watcher = watch(root, { ignored, followSymlinks: false, depth: 3, usePolling: false })
      .on('addDir', (folder) => folders.add(folder))
      .on('error', (error) => this.fail(error))
      .on('ready', () => this.emit({}))
      .on('raw', (event, name, details) => {
        const { watchedPath } = details as { watchedPath: string };
        if (!name) return this.restartSoon();
        const file = join(watchedPath, name);
        const path = this.pathOf(file);
        if (isInspectorFile(path)) return this.queueChange(path);
        if (isPassing(name)) return;
        // One test's runs. A new folder is watched in a moment, and a restart would make every page read all tests.
        if (dirname(path) === RESULTS_FOLDER && !name.startsWith('.'))
          return void setTimeout(() => this.queueChange(path), RESTART_MS).unref();
        // A folder that is moved or deleted reports that under its own name.
        const isFolder = folders.has(file) || name === basename(watchedPath);

        if (event === 'rename' && (isFolder || isOurFolder(path))) this.restartSoon();
      });
  });

  private pathOf(file: string): string {
    return relative(this.files.root, file).replaceAll(sep, '/');
  }

  private restartSoon(delay = RESTART_MS): void {
    if (!this.isStopped) this.restartTimer ??= setTimeout(() => this.restart(), delay);
  }

  private queueChange(path: string): void {
    this.changed.add(path);
    this.batchTimer ??= setTimeout(() => void this.emitChanged(), BATCH_MS);
  }

  private async emitChanged(): Promise<void> {
    const paths = [...this.changed];
    this.changed.clear();
    this.batchTimer = undefined;
    // A log that cannot be read counts as changed, so that its reader reports the cause.
    const heartbeats = await Promise.all(paths.map((path) => this.isHeartbeat(path).catch(() => false)));
    const news = paths.filter((_path, index) => !heartbeats[index]);
    if (news.length) this.emit({ paths: news });
  }

  /** An idle tap touches its log every few seconds. That counts as a change only after a silence. */
  private async isHeartbeat(path: string): Promise<boolean> {
    if (!path.startsWith(`${TRAFFIC_FOLDER}/`)) return false;
    const last = this.logs.get(path);
    const size = (await this.files.stat(path))?.size;
    if (size === undefined) this.logs.delete(path);
    else this.logs.set(path, { size, seenAt: Date.now() });
    return last !== undefined && last.size === size && Date.now() - last.seenAt < HEARTBEAT_MS * 2;
  }

  private fail(error: unknown): void {
    // A folder was deleted while it was being read.
    if (hasCode(error, 'ENOENT')) return this.restartSoon();
    this.emit({ stopped: messageOf(error) });
    this.stop();
  }

  private emit(news: FileNews): void {
    if (!this.isStopped) this.listener(news);
  }
}
