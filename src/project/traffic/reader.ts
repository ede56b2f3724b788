import type { Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { consume } from './lines.js';
import { LINE_FEED, type LogSource, openLogSource, pathOf, readToLineEnd } from './log-source.js';
import { TRAFFIC_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';
import { HEARTBEAT_MS, LOG_EXTENSION, MAX_LINE_BYTES, TRAFFIC_VERSION } from './format.js';
import {
  type ClosedPosition,
  type LogPosition,
  LogProgress,
  type TrafficCall,
  type TrafficSession,
} from './position.js';
import { LogTail } from './tail.js';

/** How many logs of a backlog are read from before the folder is looked at again. */
const TURNS_PER_ROUND = 3;
const LIVE_CHECK_MS = 500;
const STATS_AT_ONCE = 50;
export const CRASH_SILENCE_MS = HEARTBEAT_MS * 4;
/** Without `stat` the heartbeat cannot be seen, and a quiet tap is most likely idle. */
const NO_STAT_SILENCE_MS = 3_600_000;
/** A log that has long been silent is looked at this rarely. */
const DORMANT_AFTER_MS = 600_000;
const DORMANT_CHECK_MS = 15_000;

/** By file name. Plain JSON, to be saved with the batch that carried it. */
export type TrafficPositions = Record<string, LogPosition | ClosedPosition>;

export interface TrafficBatch {
  /** The session of these calls. One that was taken for crashed comes again, open, if its tap wakes up. */
  session?: TrafficSession;
  /** A running call comes again when it ends. So does one that a presumed crash ended as `connection-lost`. */
  calls: TrafficCall[];
  /** The tools that the client was last shown, if this batch tells. */
  tools?: Tool[];
  faults: string[];
  positions: TrafficPositions;
}

type OnBatch = (batch: TrafficBatch) => Promise<void>;

/** A log's last activity, by our own clock, since the folder may be on a machine whose clock differs. */
interface Heartbeat {
  modifiedAt: number;
  aliveAt: number;
  checkedAt: number;
}

const START: LogPosition = { offset: 0, lines: 0, size: 0, running: [] };
const progressOf = (name: string, from: LogPosition): LogProgress =>
  new LogProgress(name.slice(0, -LOG_EXTENSION.length), from);
const isOpen = (log?: LogPosition | ClosedPosition): log is LogPosition =>
  log !== undefined && !('closed' in log) && log.session?.endedAt === null;
const fingerprint = ({ offset, size, session }: LogPosition): string =>
  [offset, size, session?.seenAt, session?.endedAt].join();

/** Follows the logs that `tap` writes into a project folder, reading only what is new, and the newest first. */
export class TrafficReader {
  private readonly heartbeats = new Map<string, Heartbeat>();
  private readonly modified = new Map<string, number>();
  private readonly tails = new Map<string, LogTail>();
  private readonly unreadable = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: ProjectFiles,
    private positions: TrafficPositions = {},
  ) {}

  /** Whether a tap is presumed to be running. A crash changes no file, so the caller must poll meanwhile. */
  get hasOpenSession(): boolean {
    return Object.values(this.positions).some(isOpen);
  }

  /** Delivers new entries. If `onBatch` rejects, so does the poll, and the next poll retries that batch. */
  poll(onBatch: OnBatch): Promise<void> {
    const run = (): Promise<void> => this.pollAll(onBatch);
    const polled = this.queue.then(run, run);
    this.queue = polled;
    return polled;
  }

  /** Works in rounds that each start from the newest log, so that a live call never waits for a backlog. */
  private async pollAll(onBatch: OnBatch): Promise<void> {
    const caughtUp = new Set<string>();
    for (let hasBacklog = true; hasBacklog;) {
      hasBacklog = false;
      let turns = 0;
      for (const name of await this.unfinishedLogs(onBatch)) {
        if (caughtUp.has(name)) {
          if (!this.mayHaveGrown(name)) continue;
        } else if (turns >= TURNS_PER_ROUND) {
          hasBacklog = true;
          continue;
        }
        const before = this.positions;
        const hasMore = await this.readSome(name, onBatch);
        if (this.positions !== before && !caughtUp.has(name)) turns++;
        if (hasMore) caughtUp.delete(name);
        else caughtUp.add(name);
        hasBacklog ||= hasMore;
      }
    }
  }

  /** Newest first. */
  private async unfinishedLogs(onBatch: OnBatch): Promise<string[]> {
    const listed = await this.files.list(TRAFFIC_FOLDER);
    const names = new Set(listed.filter((name) => name.endsWith(LOG_EXTENSION) && !name.startsWith('.')));
    for (const name of Object.keys(this.positions)) if (!names.has(name)) await this.forget(name, onBatch);
    const unfinished = [...names].filter((name) => {
      const saved = this.positions[name] ?? START;
      return 'closed' in saved ? (saved.version ?? Infinity) <= TRAFFIC_VERSION : !this.isDormant(name, saved);
    });
    const unknownTimes = unfinished.length > 1 ? unfinished.filter((name) => !this.modified.has(name)) : [];
    while (unknownTimes.length)
      await Promise.all(unknownTimes.splice(0, STATS_AT_ONCE).map((name) => this.statLog(name)));
    const timeOf = (name: string): number => this.modified.get(name) ?? 0;
    // A tap's names sort by time too.
    return unfinished.sort((a, b) => timeOf(b) - timeOf(a) || (a < b ? 1 : -1));
  }

  private async statLog(name: string): Promise<void> {
    // A log that cannot be looked at is reported in its turn.
    const stat = await this.files.stat?.(pathOf(name)).catch(() => undefined);
    this.modified.set(name, stat?.modifiedAt ?? 0);
  }

  private mayHaveGrown(name: string): boolean {
    const checkedAt = this.heartbeats.get(name)?.checkedAt ?? Infinity;
    return isOpen(this.positions[name]) && Date.now() - checkedAt >= LIVE_CHECK_MS;
  }

  /** Reads part of a log. Returns whether there is more. */
  private async readSome(name: string, onBatch: OnBatch): Promise<boolean> {
    const batches = this.follow(name);
    for (;;) {
      // Only reading is caught: one unreadable log must not hide the others.
      const next = await batches.next().catch((error: unknown) => this.reportUnreadable(name, error, onBatch));
      if (!next || next.done) return next?.value ?? false;
      await onBatch(next.value);
      this.positions = next.value.positions;
    }
  }

  private async *follow(name: string): AsyncGenerator<TrafficBatch, boolean> {
    const saved = this.positions[name] ?? START;
    const source = await openLogSource(this.files, pathOf(name));
    if (!source) return false;
    this.modified.set(name, source.modifiedAt ?? 0);
    let position = 'closed' in saved ? START : saved;
    // Someone cut the file short. Calls that come again keep their ids.
    if (source.size < position.offset) position = { ...position, offset: 0, lines: 0, size: 0, skipping: undefined };

    let progress = progressOf(name, position);
    let bytes: Uint8Array = new Uint8Array();
    while (position.size !== source.size) {
      if (!bytes.includes(LINE_FEED)) bytes = await readToLineEnd(source, position.offset, MAX_LINE_BYTES);
      const used = consume(name, bytes, progress);
      if (progress.closed || !used || progress.position.offset >= source.size) break;
      yield this.batchOf(name, progress);
      bytes = bytes.subarray(used);
      position = progress.position;
      progress = progressOf(name, position);
      yield* this.readAhead(name, source, position);
      // Without `readBytes`, each turn would read the whole file again.
      if (!bytes.includes(LINE_FEED) && this.files.readBytes && position.offset + bytes.length < source.size)
        return true;
    }
    if (!progress.closed) {
      progress.position.size = source.size;
      this.checkHeartbeat(name, source, progress);
    }
    this.unreadable.delete(name);
    if (progress.closed || fingerprint(progress.position) !== fingerprint(position)) yield this.batchOf(name, progress);
    this.tails.delete(name);
    return false;
  }

  private async *readAhead(name: string, source: LogSource, position: LogPosition): AsyncGenerator<TrafficBatch> {
    const tail = this.tails.get(name) ?? new LogTail(name);
    // Restored only once its calls are stored, so that a failed batch is read again.
    this.tails.delete(name);
    const calls = await tail.newCalls(source, position);
    if (calls.length) yield { session: position.session, calls, faults: [], positions: this.positions };
    this.tails.set(name, tail);
  }

  private batchOf(name: string, { position, closed, calls, tools, faults }: LogProgress): TrafficBatch {
    const deliveredIds = this.tails.get(name)?.deliveredIds;
    return {
      session: position.session && { ...position.session },
      calls: calls.filter(({ start }) => !deliveredIds?.has(start.id)),
      ...(tools && { tools }),
      faults,
      positions: { ...this.positions, [name]: closed ?? position },
    };
  }

  private isDormant(name: string, { session }: LogPosition): boolean {
    const heartbeat = this.heartbeats.get(name);
    if (!heartbeat || typeof session?.endedAt !== 'number') return false;
    return Date.now() - heartbeat.aliveAt > DORMANT_AFTER_MS && Date.now() - heartbeat.checkedAt < DORMANT_CHECK_MS;
  }

  /** Closes the session of a log whose heartbeat has stopped, and reopens it when the heartbeat returns. */
  private checkHeartbeat(name: string, { modifiedAt }: LogSource, progress: LogProgress): void {
    const { session } = progress.position;
    if (!session) return;
    const now = Date.now();
    let isSilent = now - session.seenAt > NO_STAT_SILENCE_MS;
    if (modifiedAt !== undefined) {
      const last = this.heartbeats.get(name);
      let aliveAt = Math.min(modifiedAt, now);
      if (last && modifiedAt >= last.modifiedAt) aliveAt = modifiedAt > last.modifiedAt ? now : last.aliveAt;
      this.heartbeats.set(name, { modifiedAt, aliveAt, checkedAt: now });
      const isStillCrashed = session.endedAt !== null && session.endedAt >= Math.floor(modifiedAt);
      isSilent = isStillCrashed || now - aliveAt > CRASH_SILENCE_MS;
      progress.markAlive(modifiedAt);
    }
    if (isSilent) progress.endSession('The tap stopped before the server replied.');
  }

  private async forget(name: string, onBatch: OnBatch): Promise<void> {
    const { [name]: position = START, ...others } = this.positions;
    const progress = progressOf(name, isOpen(position) ? position : START);
    progress.endSession('The traffic log was removed before the server replied.');
    await onBatch({ ...this.batchOf(name, progress), positions: others });
    this.positions = others;
    for (const known of [this.heartbeats, this.modified, this.tails]) known.delete(name);
  }

  private async reportUnreadable(name: string, error: unknown, onBatch: OnBatch): Promise<void> {
    if (this.unreadable.has(name)) return;
    await onBatch({
      calls: [],
      faults: [`Cannot read ${pathOf(name)}: ${messageOf(error)}`],
      positions: this.positions,
    });
    this.unreadable.add(name);
  }
}
