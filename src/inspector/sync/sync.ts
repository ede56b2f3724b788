import { Signal, tracked } from '../../util/signals.js';
import type { Binding } from '../../store/store.js';
import { bindingOf, isSameFolder, OtherProjectError, type SyncTarget } from '../../store/sync/project-binding.js';
import type { ProjectFiles } from '../../project/project-files.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import type { SyncLoop, SyncState } from './sync-loop.js';
import { features } from '../../features.js';

export { OtherProjectError, type SyncTarget };

export interface LinkOptions {
  /** Allows another folder than the store's own. */
  replace?: boolean;
  /** Nobody asked for it just now. A missing file is then a change from outside, as on a branch that has none. */
  isAutomatic?: boolean;
}

/** The link to the project folder. The code that syncs loads only once there is one. */
export class Sync extends Signal<SyncState> {
  @tracked private linked?: { binding: Binding; loop: SyncLoop };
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
    const follow = (): void => void this.inTurn(() => this.followBinding()).catch(this.core.report);
    this.core.store.subscribe(({ project, erasure }) => (erasure ? this.stop() : project && follow()));
    follow();
  }

  /** Resolves after the first sync, and rejects if that fails. The link stays, and is tried again. */
  async link(target: SyncTarget, { replace, isAutomatic }: LinkOptions = {}): Promise<void> {
    const isUsable = typeof target === 'object' && target !== null && ('getFileHandle' in target || 'write' in target);
    if (!isUsable)
      throw new TypeError('syncTo needs a directory handle, or an object with read, write, list and remove.');
    const loop = await this.inTurn(async () => {
      const binding = bindingOf(target);
      const { store } = this.core;
      const bound = await store.binding();
      const isAnother = bound !== undefined && !(await isSameFolder(bound, binding));
      if (isAnother && !replace) throw new OtherProjectError(bound.name, binding.name);
      // A sync with the old folder must be over before the store forgets that folder's file.
      this.linked?.loop.stop();
      await store.exclusively('sync', () => store.bind(binding, isAnother));
      return this.begin(binding, target, !isAutomatic);
    });
    await loop.syncNow();
  }

  unlink(): Promise<void> {
    return this.inTurn(async () => {
      if (this.linked) await this.core.store.bind({ ...this.linked.binding, unlinked: true });
      this.stop();
    });
  }

  /** Asks for permission if that is missing, so it must run in a click. */
  async retry(): Promise<void> {
    await this.linked?.loop.retry();
  }

  /** Resolves once the store shows the records file as it is now. If that fails, the state says why. */
  async catchUp(): Promise<void> {
    await this.inTurn(async () => Promise.allSettled([this.linked?.loop.syncNow()]));
  }

  /** Mends a records file that holds a git conflict. */
  async keepBothSides(): Promise<void> {
    await this.linked?.loop.keepBothSides();
  }

  async exportText(): Promise<string> {
    return (await features.sync()).exportRecords(this.core.store);
  }

  /** Merges a records file into the store, and says how many records it held. */
  async importFile(file: File): Promise<number> {
    return (await features.sync()).importRecordsFile(this.core.store, file);
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    this.start();
    const result = Promise.allSettled([this.queue]).then(job);
    this.queue = result;
    return result;
  }

  private async followBinding(): Promise<void> {
    const binding = await this.core.store.binding();
    if (!binding || binding.unlinked) return this.stop();
    if (this.linked && (await isSameFolder(this.linked.binding, binding))) return;
    if (binding.handle) (await this.begin(binding, binding.handle)).syncSoon();
    else this.stop();
  }

  private async begin(binding: Binding, target: SyncTarget, fillsMissingFile = false): Promise<SyncLoop> {
    const { SyncLoop } = await features.sync();
    this.linked?.loop.stop();
    const loop = new SyncLoop(this.core, target, (state) => (this.value = state), fillsMissingFile);
    this.linked = { binding, loop };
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
