import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { RECORDS_PATH } from '../../model/product.js';
import { FileFollower, WATCHED_POLL_MS } from '../../project/file-follower.js';
import { TRAFFIC_FOLDER } from '../../project/paths.js';
import { type ProjectFiles, readWhole } from '../../project/project-files.js';
import { CRASH_SILENCE_MS } from '../../project/traffic/reader.js';
import type { Store } from '../../store/store.js';
import { FileSync, importRecords } from '../../store/sync/file-sync.js';
import { FolderFiles } from '../../store/sync/folder-files.js';
import { isHandle, type SyncTarget } from '../../store/sync/project-binding.js';
import { TrafficSync } from '../../store/sync/traffic-sync.js';
import type { Core } from '../core.js';

export { exportRecords } from '../../store/sync/file-sync.js';

/** Short enough that a change is on disk within a second, long enough to gather a few keystrokes. */
const WRITE_DELAY_MS = 200;
/** Where the host cannot tell of changes, and after a failure. */
const POLL_MS = 1000;

export interface SyncState {
  status: 'unlinked' | 'syncing' | 'synced' | 'needs-permission' | 'failed';
  folder?: string;
  /** The user picked the folder, and may unlink it. A host's folder is the host's choice. */
  isPicked?: boolean;
  /** How many records the file holds. */
  records?: number;
  error?: string;
  /** When the file was last found missing and written again. */
  restoredAt?: number;
}

interface PermissionMethods {
  queryPermission?(options: { mode: 'readwrite' }): Promise<PermissionState>;
  requestPermission?(options: { mode: 'readwrite' }): Promise<PermissionState>;
}

/** Keeps one folder and the store in step: writes soon after a change, and watches for other writers. */
export class SyncLoop {
  readonly files: ProjectFiles;
  private readonly permissions: PermissionMethods;
  private readonly records: FileSync;
  private readonly traffic: TrafficSync;
  private readonly unsubscribe: Unsubscribe;
  private readonly follower: FileFollower;
  private state: SyncState;
  private isDirty = true;
  private isStopped = false;
  private timer?: ReturnType<typeof setTimeout>;
  private dueAt = Infinity;

  constructor(
    private readonly core: Core,
    target: SyncTarget,
    private readonly publish: (state: SyncState) => void,
  ) {
    this.files = isHandle(target) ? new FolderFiles(target) : target;
    this.permissions = isHandle(target) ? (target as PermissionMethods) : {};
    this.records = new FileSync(core.store, this.files);
    this.traffic = new TrafficSync(core.store, this.files, core.countTokens, core.report);
    this.unsubscribe = core.store.subscribe(({ rated }) => rated && this.syncSoon());
    this.follower = new FileFollower(this.files, [RECORDS_PATH, TRAFFIC_FOLDER], () => this.schedule(WRITE_DELAY_MS));
    this.state = { status: 'syncing', folder: this.files.name ?? 'project', isPicked: isHandle(target) };
    publish(this.state);
  }

  syncSoon(): void {
    this.isDirty = true;
    if (this.state.status === 'synced') this.update({ status: 'syncing' });
    this.schedule(WRITE_DELAY_MS);
  }

  /** Rejects when the sync fails. The state says so too. */
  readonly syncNow = coalesce(async () => {
    try {
      await this.syncRecords();
    } catch (error) {
      this.isDirty = true;
      const isDenied = (error as Error | undefined)?.name === 'NotAllowedError';
      this.update({ status: isDenied ? 'needs-permission' : 'failed', error: messageOf(error) });
      throw error;
    } finally {
      this.schedule(this.pause());
    }
  });

  async retry(): Promise<void> {
    await this.permissions.requestPermission?.({ mode: 'readwrite' });
    await this.tick();
  }

  stop(): void {
    this.isStopped = true;
    this.unsubscribe();
    this.follower.stop();
    clearTimeout(this.timer);
  }

  private async syncRecords(): Promise<void> {
    const permission = (await this.permissions.queryPermission?.({ mode: 'readwrite' })) ?? 'granted';
    if (permission !== 'granted') {
      throw new DOMException(`The browser needs permission to edit "${this.state.folder}".`, 'NotAllowedError');
    }
    if (this.isStopped || !(this.isDirty || (await this.records.hasChanged()))) return;
    this.isDirty = false;
    const { records, restored } = await this.records.run();
    const restoredAt = restored ? Date.now() : this.state.restoredAt;
    this.update({ status: this.isDirty ? 'syncing' : 'synced', records, restoredAt, error: undefined });
  }

  private async tick(): Promise<void> {
    if (document.hidden && !this.isDirty) return this.schedule(POLL_MS);
    // A failure is in the state already, where `<mcp-sync>` shows it.
    const [{ status }] = await Promise.allSettled([this.syncNow()]);
    if (this.state.status === 'needs-permission' || this.isStopped) return;
    // Traffic is followed even when the records file is broken. If both fail, the cause is the same, and is shown once.
    await this.traffic.poll().catch((error: unknown) => {
      if (status === 'fulfilled') this.core.report(error);
      this.schedule(POLL_MS);
    });
    this.schedule(this.pause());
  }

  /** How long it may be until the next look, if no change is announced. */
  private pause(): number {
    if (!this.follower.isTold || this.state.error !== undefined) return POLL_MS;
    return this.traffic.hasOpenSession ? CRASH_SILENCE_MS + POLL_MS : WATCHED_POLL_MS;
  }

  private schedule(delay: number): void {
    if (this.isStopped || Date.now() + delay >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + delay;
    this.timer = setTimeout(() => {
      this.dueAt = Infinity;
      void this.tick();
    }, delay);
  }

  private update(change: Partial<SyncState>): void {
    const next = { ...this.state, ...change };
    if (this.isStopped || JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.publish((this.state = next));
  }
}

export async function importRecordsFile(store: Store, file: File): Promise<number> {
  return (await importRecords(store, await readWhole(file), file.name)).records.length;
}
