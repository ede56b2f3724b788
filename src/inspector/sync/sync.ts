import { Signal, tracked } from '../../util/signals.js';
import type { FolderLink, Store } from '../../store/store.js';
import { folderLinkOf, isSameFolder, OtherProjectError, type SyncTarget } from '../../store/sync/folder-link.js';
import type { ProjectFiles } from '../../project/project-files.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import type { SyncLoop, SyncState } from './sync-loop.js';
import { features } from '../../features.js';

export { OtherProjectError, type SyncTarget };

export interface LinkOptions {
  /** Allows another folder than the store's own. */
  replace?: boolean;
  /** The user did not ask for this link. A missing file then counts as an outside change, as on a branch that has none. */
  isAutomatic?: boolean;
}

/** The link to the project folder. The code that syncs loads only once there is one. */
export class Sync extends Signal<SyncState> {
  @tracked private linked?: { folder: FolderLink; loop: SyncLoop };
  private queue?: Promise<unknown>;

  constructor(private readonly core: Core) {
    super({ status: 'unlinked' });
  }

  /** The linked folder. */
  get files(): ProjectFiles | undefined {
    return this.linked?.loop.files;
  }

  /** Picks up the remembered folder, and follows what other tabs link. */
  start(): void {
    if (this.queue) return;
    this.queue = Promise.resolve();
    const follow = (): void => void this.enqueue(() => this.followFolderLink()).catch(this.core.report);
    this.core.changes.subscribe(({ project, erasure }) => (erasure ? this.stop() : project && follow()));
    follow();
  }

  /** Resolves after the first sync, and rejects if that fails. The link stays, and is tried again. */
  async link(target: SyncTarget, { replace, isAutomatic }: LinkOptions = {}): Promise<void> {
    const isUsable = typeof target === 'object' && target !== null && ('getFileHandle' in target || 'write' in target);
    if (!isUsable)
      throw new TypeError('syncTo needs a directory handle, or an object with read, write, list and remove.');
    const { store, source } = this.core;
    const loop = await this.enqueue(async () => {
      const folder = folderLinkOf(target);
      const bound = await store.folderLink();
      const isAnother = bound !== undefined && !(await isSameFolder(bound, folder));
      if (isAnother && !replace) throw new OtherProjectError(bound.name, folder.name);
      // A sync with the old folder must be over before the store forgets that folder's file.
      this.linked?.loop.stop();
      await store.exclusively('sync', () => store.setFolderLink(folder, isAnother));
      source?.copies.start();
      return this.begin(store, folder, target, !isAutomatic);
    });
    if (!loop) throw new Error('The folder was not linked, since the history was erased or replaced meanwhile.');
    await loop.syncNow();
  }

  unlink(): Promise<void> {
    return this.enqueue(async () => {
      if (this.linked) await this.core.store.setFolderLink({ ...this.linked.folder, unlinked: true });
      this.core.source?.copies.stop();
      this.stop();
    });
  }

  /** Asks for permission if that is missing, so it must run in a click. */
  async retry(): Promise<void> {
    await this.linked?.loop.retry();
  }

  /** Resolves once the store shows the records file as it is now. If that fails, the state says why. */
  async catchUp(): Promise<void> {
    await this.enqueue(async () => Promise.allSettled([this.linked?.loop.syncNow()]));
  }

  /** Repairs a records file that holds a git conflict. */
  async keepBothSides(): Promise<void> {
    await this.linked?.loop.keepBothSides();
  }

  async exportText(): Promise<string> {
    const { store, source } = this.core;
    const { exportRecords, servedText } = await features.sync();
    if (!source) return exportRecords(store);
    const flagged = await source.reader.flagged();
    const authors = new Map(flagged.map(({ id, review }) => [id, review?.author]));
    const records = await source.reader.records([...authors.keys()]);
    return servedText(records.map((record) => ({ ...record, author: authors.get(record.id) })));
  }

  /** Merges a records file into the store, and says how many records it held. */
  async importFile(file: File): Promise<number> {
    const { store } = this.core;
    return (await features.sync()).importRecords(store, file);
  }

  private enqueue<T>(job: () => Promise<T>): Promise<T> {
    this.start();
    const result = Promise.allSettled([this.queue]).then(job);
    this.queue = result;
    return result;
  }

  private async followFolderLink(): Promise<void> {
    const { store } = this.core;
    const folder = await store.folderLink();
    if (!folder || folder.unlinked) return this.stop();
    if (this.linked && (await isSameFolder(this.linked.folder, folder))) return;
    if (folder.handle) (await this.begin(store, folder, folder.handle))?.syncSoon();
    else this.stop();
  }

  private async begin(
    store: Store,
    folder: FolderLink,
    target: SyncTarget,
    fillsMissingFile = false,
  ): Promise<SyncLoop | undefined> {
    const { SyncLoop } = await features.sync();
    if (store !== this.core.store) return undefined;
    this.linked?.loop.stop();
    const loop = new SyncLoop(this.core, target, (state) => (this.value = state), fillsMissingFile);
    this.linked = { folder, loop };
    return loop;
  }

  private stop(): void {
    if (!this.linked) return;
    this.linked.loop.stop();
    this.linked = undefined;
    this.value = { status: 'unlinked' };
  }
}

export const syncOf = service('sync', 'page', (core) => new Sync(core));
