import type { Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { formatSize } from '../../util/format.js';
import { LINE_FEED, type LogSource, openLogSource, readToLineEnd } from './log-source.js';
import { TRAFFIC_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';
import { HEARTBEAT_MS, LOG_EXTENSION, MAX_LINE_BYTES, NewerLogError, parseEntry, TRAFFIC_VERSION } from './format.js';
import {
  type ClosedPosition,
  type LogPosition,
  LogProgress,
  type TrafficCall,
  type TrafficSession,
} from './position.js';

const BATCH_LINES = 500;
export const CRASH_SILENCE_MS = HEARTBEAT_MS * 4;
/** Without `stat` the heartbeat cannot be seen, and a quiet tap is most likely idle. */
const BLIND_SILENCE_MS = 3_600_000;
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

/** When a log last showed life, by our own clock, since the folder may be on a machine with another. */
interface Watch {
  modifiedAt: number;
  aliveAt: number;
  checkedAt: number;
}

const START: LogPosition = { offset: 0, lines: 0, size: 0, running: [] };
const pathOf = (name: string): string => `${TRAFFIC_FOLDER}/${name}`;
const progressOf = (name: string, from: LogPosition): LogProgress =>
  new LogProgress(name.slice(0, -LOG_EXTENSION.length), from);
const fingerprint = ({ offset, size, session }: LogPosition): string =>
  [offset, size, session?.seenAt, session?.endedAt].join();

/** Consumes the whole lines at the start of `bytes`, up to a batch. Returns how many bytes that was. */
function consume(name: string, bytes: Uint8Array, progress: LogProgress): number {
  const { position, faults } = progress;
  const decoder = new TextDecoder();
  const skip = (line: number, cause: string): void =>
    void faults.push(`Line ${line} of ${pathOf(name)} was skipped. ${cause}.`);
  let used = 0;
  for (let count = 0; count < BATCH_LINES && !progress.closed; count++) {
    const end = bytes.indexOf(LINE_FEED, used);
    if (end === -1) break;
    const line = position.skipping ? '' : decoder.decode(bytes.subarray(used, end));
    used = end + 1;
    position.lines++;
    position.skipping = undefined;
    try {
      const entry = line.trim() && parseEntry(line);
      if (entry) progress.apply(entry);
    } catch (error) {
      if (error instanceof NewerLogError) {
        progress.closed = { closed: true, version: error.version };
        faults.push(`${pathOf(name)} was not read. ${error.message}.`);
      } else skip(position.lines, error instanceof SyntaxError ? 'It is not JSON' : messageOf(error));
    }
  }
  if (!used && bytes.length > MAX_LINE_BYTES) {
    if (!position.skipping) skip(position.lines + 1, `It is over the limit of ${formatSize(MAX_LINE_BYTES)}`);
    position.skipping = true;
    used = bytes.length;
  }
  position.offset += used;
  return used;
}

/** Follows the logs that `tap` writes into a project folder, reading only what is new. */
export class TrafficReader {
  private readonly watches = new Map<string, Watch>();
  private readonly unreadable = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: ProjectFiles,
    private positions: TrafficPositions = {},
  ) {}

  /** Whether a tap is taken to be running. No change to a file announces its crash, so it has to be looked for. */
  get hasOpenSession(): boolean {
    return Object.values(this.positions).some((log) => !('closed' in log) && log.session?.endedAt === null);
  }

  /** Hands over what is new. If `onBatch` rejects, so does the poll, and the next one brings that batch again. */
  poll(onBatch: OnBatch): Promise<void> {
    const run = (): Promise<void> => this.pollAll(onBatch);
    const polled = this.queue.then(run, run);
    this.queue = polled;
    return polled;
  }

  private async pollAll(onBatch: OnBatch): Promise<void> {
    const listed = await this.files.list(TRAFFIC_FOLDER);
    const names = new Set(listed.filter((name) => name.endsWith(LOG_EXTENSION) && !name.startsWith('.')).sort());
    for (const name of Object.keys(this.positions)) if (!names.has(name)) await this.forget(name, onBatch);
    for (const name of names) {
      const batches = this.follow(name);
      for (;;) {
        // Only reading is caught: one unreadable log must not hide the others.
        const next = await batches.next().catch((error: unknown) => this.reportUnreadable(name, error, onBatch));
        if (!next || next.done) break;
        const progress = next.value;
        await this.deliver(progress, { ...this.positions, [name]: progress.closed ?? progress.position }, onBatch);
      }
    }
  }

  private async *follow(name: string): AsyncGenerator<LogProgress> {
    const saved = this.positions[name] ?? START;
    if ('closed' in saved ? (saved.version ?? Infinity) > TRAFFIC_VERSION : this.isDormant(name, saved)) return;
    const source = await openLogSource(this.files, pathOf(name));
    if (!source) return;
    let position = 'closed' in saved ? START : saved;
    // Someone cut the file short. Calls that come again keep their ids.
    if (source.size < position.offset) position = { ...position, offset: 0, lines: 0, size: 0, skipping: undefined };

    let progress = progressOf(name, position);
    let bytes: Uint8Array = new Uint8Array();
    while (position.size !== source.size) {
      if (!bytes.includes(LINE_FEED)) bytes = await readToLineEnd(source, position.offset, MAX_LINE_BYTES);
      const used = consume(name, bytes, progress);
      if (progress.closed) return yield progress;
      if (!used || progress.position.offset >= source.size) break;
      yield progress;
      bytes = bytes.subarray(used);
      position = progress.position;
      progress = progressOf(name, position);
    }
    progress.position.size = source.size;
    this.checkLife(name, source, progress);
    this.unreadable.delete(name);
    if (fingerprint(progress.position) !== fingerprint(position)) yield progress;
  }

  private isDormant(name: string, { session }: LogPosition): boolean {
    const watch = this.watches.get(name);
    if (!watch || typeof session?.endedAt !== 'number') return false;
    return Date.now() - watch.aliveAt > DORMANT_AFTER_MS && Date.now() - watch.checkedAt < DORMANT_CHECK_MS;
  }

  /** Closes the session of a log whose heartbeat has stopped, and reopens it when the heartbeat returns. */
  private checkLife(name: string, { modifiedAt }: LogSource, progress: LogProgress): void {
    const { session } = progress.position;
    if (!session) return;
    const now = Date.now();
    let isSilent = now - session.seenAt > BLIND_SILENCE_MS;
    if (modifiedAt !== undefined) {
      const last = this.watches.get(name);
      let aliveAt = Math.min(modifiedAt, now);
      if (last && modifiedAt >= last.modifiedAt) aliveAt = modifiedAt > last.modifiedAt ? now : last.aliveAt;
      this.watches.set(name, { modifiedAt, aliveAt, checkedAt: now });
      const isStillCrashed = session.endedAt !== null && session.endedAt >= Math.floor(modifiedAt);
      isSilent = isStillCrashed || now - aliveAt > CRASH_SILENCE_MS;
      progress.sawLife(modifiedAt);
    }
    if (isSilent) progress.endSession('The tap stopped before the server replied.');
  }

  private async forget(name: string, onBatch: OnBatch): Promise<void> {
    const { [name]: position = START, ...others } = this.positions;
    const wasOpen = !('closed' in position) && position.session?.endedAt === null;
    const progress = progressOf(name, wasOpen ? position : START);
    progress.endSession('The traffic log was removed before the server replied.');
    await this.deliver(progress, others, onBatch);
    this.watches.delete(name);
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

  private async deliver(progress: LogProgress, positions: TrafficPositions, onBatch: OnBatch): Promise<void> {
    const { position, calls, tools, faults } = progress;
    await onBatch({
      session: position.session && { ...position.session },
      calls,
      ...(tools && { tools }),
      faults,
      positions,
    });
    this.positions = positions;
  }
}
