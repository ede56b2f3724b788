import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { RECORDS_PATH } from '../../model/product.js';
import { FileFollower, WATCHED_POLL_MS } from '../../project/file-follower.js';
import { PRIVATE_RECORDS_FOLDER, TRAFFIC_FOLDER } from '../../project/paths.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { RecordsFileError } from '../../project/records-file/format.js';
import { CRASH_SILENCE_MS } from '../../project/traffic/reader.js';
import { FileSync } from '../../store/sync/file-sync.js';
import { FolderFiles } from '../../store/sync/folder-files.js';
import { isHandle, type SyncTarget } from '../../store/sync/folder-link.js';
import { TrafficSync } from '../../store/sync/traffic-sync.js';
import type { Core } from '../core.js';

export { servedText } from '../../project/records-file/served.js';
export { exportRecords, importRecords } from '../../store/sync/file-sync.js';

/** Short enough that a change is on disk within a second, long enough to gather a few keystrokes. */
const WRITE_DELAY_MS = 200;
/** A large file waits for a pause in the typing: this long at most, and for no more than `MAX_WAIT_MS` in all. */
const MAX_PAUSE_MS = 700;
const MAX_WAIT_MS = 10_000;
/** Characters of the file for each millisecond of the pause, and of the whole wait. */
const PAUSE_RATE = 4000;
const WAIT_RATE = 500;
/** The tab that made a change writes it, since it has the file at hand. The others step in if it is gone. */
const OTHER_TAB_MS = 600;
/** The poll interval for a host that cannot report changes, and after a failure. */
const POLL_MS = 1000;

export interface SyncState {
  status: 'unlinked' | 'syncing' | 'synced' | 'needs-permission' | 'failed';
  folder?: string;
  /** The user picked the folder, and may unlink it. A host's folder is the host's choice. */
  isPicked?: boolean;
  /** How many records the file holds. */
  records?: number;
  error?: string;
  /** The error is that the file holds a git conflict. */
  isConflict?: boolean;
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
  /** When the oldest change that waits was made, and when the wait is over. */
  private waiting?: { since: number; until: number };
  private isFileBroken = false;
  private isStopped = false;
  private timer?: ReturnType<typeof setTimeout>;
  private dueAt = Infinity;

  constructor(
    private readonly core: Core,
    target: SyncTarget,
    private readonly publish: (state: SyncState) => void,
    fillsMissingFile: boolean,
  ) {
    this.files = isHandle(target) ? new FolderFiles(target) : target;
    this.permissions = isHandle(target) ? (target as PermissionMethods) : {};
    this.records = new FileSync(core.store, this.files, fillsMissingFile);
    this.traffic = new TrafficSync(core.store, this.files, core.countTokens, core.report);
    this.unsubscribe = core.store.subscribe(({ rated, elsewhere }) => rated && this.syncSoon(elsewhere));
    this.follower = new FileFollower(this.files, [RECORDS_PATH, PRIVATE_RECORDS_FOLDER, TRAFFIC_FOLDER], (paths) => {
      this.records.privateSync.markFilesDirty(paths?.filter((path) => path.startsWith(PRIVATE_RECORDS_FOLDER)));
      this.schedule(WRITE_DELAY_MS);
    });
    this.state = { status: 'syncing', folder: this.files.name ?? 'project', isPicked: isHandle(target) };
    publish(this.state);
  }

  syncSoon(isOtherTabs = false): void {
    const [now, { length }] = [Date.now(), this.records];
    const within = (delay: number, max: number): number => Math.min(Math.max(delay, WRITE_DELAY_MS), max);
    const since = this.waiting?.since ?? now;
    const due = Math.min(
      now + within(length / PAUSE_RATE, MAX_PAUSE_MS),
      since + within(length / WAIT_RATE, MAX_WAIT_MS),
    );
    this.waiting = { since, until: due + (isOtherTabs ? OTHER_TAB_MS : 0) };
    if (this.state.status === 'synced') this.update({ status: 'syncing' });
    this.schedule(this.waiting.until - now);
  }

  /** Rejects when the sync fails. The state says so too. */
  readonly syncNow = coalesce(async () => {
    try {
      await this.syncRecords();
    } catch (error) {
      this.isFileBroken = error instanceof RecordsFileError;
      const isConflict = error instanceof RecordsFileError && error.isConflict;
      const isDenied = (error as Error | undefined)?.name === 'NotAllowedError';
      this.update({ status: isDenied ? 'needs-permission' : 'failed', error: messageOf(error), isConflict });
      throw error;
    } finally {
      this.schedule(this.pollDelay());
    }
  });

  async retry(): Promise<void> {
    await this.permissions.requestPermission?.({ mode: 'readwrite' });
    this.waiting = undefined;
    await this.tick();
  }

  async keepBothSides(): Promise<void> {
    await this.records.keepBothSides();
    await this.syncNow();
  }

  stop(): void {
    this.isStopped = true;
    this.unsubscribe();
    this.follower.stop();
    clearTimeout(this.timer);
  }

  private async syncRecords(): Promise<void> {
    this.waiting = undefined;
    const permission = (await this.permissions.queryPermission?.({ mode: 'readwrite' })) ?? 'granted';
    if (permission !== 'granted') {
      throw new DOMException(`The browser needs permission to edit "${this.state.folder}".`, 'NotAllowedError');
    }
    if (this.isStopped) return;
    const records = await this.records.run();
    this.update({ status: this.waiting ? 'syncing' : 'synced', records, error: undefined, isConflict: undefined });
  }

  private async tick(): Promise<void> {
    if (document.hidden && !this.waiting && this.state.status === 'synced') return this.schedule(POLL_MS);
    const isDue = !this.waiting || this.waiting.until <= Date.now();
    // A failure is in the state already, where `<mcp-sync>` shows it.
    const [{ status }] = await Promise.allSettled([isDue && this.syncNow()]);
    if (!isDue) this.schedule(this.pollDelay());
    if (this.state.status === 'needs-permission' || this.isStopped) return;
    // Traffic is followed even when the records file is broken. If both fail, the cause is the same, and is shown once.
    const fail = (error: unknown): void => {
      if (status === 'fulfilled') this.core.report(error);
      this.schedule(POLL_MS);
    };
    await this.traffic.poll().catch(fail);
    // After the traffic, which has an agent's reruns with their session.
    if (status === 'fulfilled') await this.records.privateSync.read(this.core.report).catch(fail);
    this.schedule(this.pollDelay());
  }

  /** The delay until the next poll, unless a change is reported first. */
  private pollDelay(): number {
    if (this.waiting) return Math.max(this.waiting.until - Date.now(), 0);
    if (this.state.status === 'synced' && this.records.privateSync.hasUnread) return WRITE_DELAY_MS;
    // Only a change can repair a broken file.
    if (!this.follower.isWatched || (this.state.error !== undefined && !this.isFileBroken)) return POLL_MS;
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
