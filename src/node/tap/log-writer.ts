import { constants } from 'node:fs';
import { lutimes, open, writeFile } from 'node:fs/promises';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { formatSize, plural } from '../../util/format.js';
import { newId } from '../../util/ids.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { CallEnd, Tool } from '../../model/types.js';
import { makePrivate } from '../../project/ignore-file.js';
import { TRAFFIC_FOLDER } from '../../project/paths.js';
import {
  formatEntry,
  HEARTBEAT_MS,
  LOG_EXTENSION,
  type LoggedCall,
  type LoggedSession,
  MAX_LINE_BYTES,
} from '../../project/traffic/format.js';
import type { NodeFiles } from '../node-files.js';
import { checkRoom, pruneLogs } from './prune-logs.js';
import { warn, warnOnce } from './warn.js';

/** What may wait in memory for a disk that is full, read-only or stalled. */
const MAX_RETRIED_BYTES = 10_000_000;
const WRITE_BYTES = 1_000_000;
/** A disk that takes nothing for this long is no longer waited for. */
const STALL_MS = 5000;
/** Without O_CREAT, so that a log which someone removed is noticed. */
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW;

interface Pending {
  id: string;
  status: CallEnd['status'];
  line: string;
}

function callLine(call: LoggedCall, end: CallEnd): string {
  const line = formatEntry({ type: 'call', call, end });
  if (line.length * 3 < MAX_LINE_BYTES || Buffer.byteLength(line) <= MAX_LINE_BYTES) return line;
  const error = { message: `The result was not logged: the call is over ${formatSize(MAX_LINE_BYTES)}.` };
  if (hasEnded(end)) warn(error.message);
  return formatEntry({ type: 'call', call, end: { ...end, result: undefined, error } });
}

/** Writes one session's log. It never throws: a failure is reported, and writing is tried again later. */
export class LogWriter {
  /** How many ended calls are in the log. */
  logged = 0;
  private dropped = 0;
  private readonly heartbeat = setInterval(() => void this.flush(), HEARTBEAT_MS).unref();
  /** By id, so that a call which ends before the next write takes one line. A call stays until it is written. */
  private readonly pending = new Map<string, Pending>();
  private readonly writing = new Set<Pending>();
  private file?: string;
  private session?: LoggedSession;
  private writtenSession?: LoggedSession;
  private tools?: Tool[];
  /** Some clients list the tools before every call. */
  private writtenTools?: { tools: Tool[]; line: string };
  private endedAt?: number;
  private isTorn = false;
  /** The file that shows each running call. */
  private readonly shownIn = new Map<string, string>();
  /** Why the last write failed, or has not returned. */
  private fault?: string;
  private watchdog?: NodeJS.Timeout;
  private isStalled = false;
  private readonly waiters = new Set<() => void>();
  private readonly writeSoon = coalesce(() => this.write());

  constructor(private readonly files: NodeFiles) {}

  /** Nothing is written before this. */
  describe(session: LoggedSession): void {
    this.session = session;
  }

  list(tools: Tool[]): void {
    this.tools = tools;
  }

  add(call: LoggedCall, end: CallEnd): void {
    this.pending.set(call.id, { id: call.id, status: end.status, line: callLine(call, end) });
  }

  /** Writes what is waiting, or else just touches the file. It waits for a slow disk, but not for a stalled one. */
  async flush(): Promise<void> {
    if (!this.isStalled) {
      await new Promise<void>((resolve) => {
        this.waiters.add(resolve);
        void this.writeSoon().then(() => (this.waiters.delete(resolve), resolve()));
      });
    }
    if (this.fault) this.dropExcess();
  }

  /** Ends the log, and says how many calls it lacks. */
  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    this.endedAt = Date.now();
    await this.flush();
    this.session = undefined;
    const lost = this.dropped + this.pending.size;
    if (lost) warn(`The traffic log lacks ${plural(lost, 'call')} of ${lost + this.logged}.`);
  }

  private dropExcess(): void {
    let kept = 0;
    for (const call of this.pending.values()) {
      if (kept + call.line.length <= MAX_RETRIED_BYTES || this.writing.has(call)) {
        kept += call.line.length;
        continue;
      }
      this.pending.delete(call.id);
      // A running call comes again when it ends.
      if (!hasEnded(call)) continue;
      this.shownIn.delete(call.id);
      this.dropped++;
      warnOnce('Calls are left out of the traffic log until it can be written.');
    }
  }

  private failed(fault: string): void {
    this.fault = fault;
    warnOnce(`Cannot write the traffic log (${fault}). Calls still reach the server.`);
  }

  private stalled(): void {
    this.isStalled = true;
    this.failed(`the disk has not answered for ${STALL_MS / 1000} s`);
    for (const resolve of this.waiters) resolve();
  }

  private progressed(): void {
    this.isStalled = false;
    this.fault = undefined;
    this.watchdog?.refresh();
  }

  private async write(): Promise<void> {
    const { session, endedAt } = this;
    if (!session) return;
    this.watchdog = setTimeout(() => this.stalled(), STALL_MS);
    try {
      await this.writeAll(session, endedAt).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        // The panel has closed that session, or will. What follows is a new one.
        this.file = this.writtenSession = this.writtenTools = undefined;
        return this.writeAll(session, endedAt);
      });
      this.progressed();
    } catch (error) {
      this.isStalled = false;
      this.failed(messageOf(error).split(',')[0] ?? '');
    } finally {
      clearTimeout(this.watchdog);
    }
  }

  private async writeAll(session: LoggedSession, endedAt: number | undefined): Promise<void> {
    const isNew = !this.file;
    const file = (this.file ??= await this.create());
    const ids = [...this.pending.keys()];
    await this.writeHeader(file, session);
    if (ids.length) await checkRoom(file);
    for (const calls of this.batchesOf(ids)) await this.writeCalls(file, calls);
    if (endedAt !== undefined) {
      await this.append(file, [formatEntry({ type: 'end', endedAt, unlogged: this.dropped || undefined })]);
    } else if (!ids.length) await lutimes(file, new Date(), new Date());
    if (isNew) await pruneLogs(this.files).catch((error) => warnOnce(`Cannot prune old logs: ${messageOf(error)}`));
  }

  private async writeHeader(file: string, session: LoggedSession): Promise<void> {
    const { tools, writtenTools } = this;
    const listed =
      !tools || tools === writtenTools?.tools ? writtenTools : { tools, line: formatEntry({ type: 'tools', tools }) };
    const lines = session === this.writtenSession ? [] : [formatEntry({ type: 'session', session })];
    if (listed && listed.line !== writtenTools?.line) lines.push(listed.line);
    if (lines.length) await this.append(file, lines);
    this.writtenSession = session;
    this.writtenTools = listed;
  }

  /** These calls as they are by now, a write's worth at a time. */
  private *batchesOf(ids: string[]): Generator<Pending[]> {
    let [batch, size]: [Pending[], number] = [[], 0];
    for (const id of ids) {
      const call = this.pending.get(id);
      if (!call) continue;
      batch.push(call);
      if ((size += call.line.length) < WRITE_BYTES) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
    if (batch.length) yield batch;
  }

  private async writeCalls(file: string, calls: Pending[]): Promise<void> {
    // A call belongs to one session, so one that a removed log showed goes on under a new id.
    const lines = calls.map(({ id, line }) =>
      (this.shownIn.get(id) ?? file) === file ? line : line.replace(id, newId()),
    );
    for (const call of calls) this.writing.add(call);
    const written = (count: number): void => {
      for (const call of calls.slice(0, count)) {
        if (this.pending.get(call.id) === call) this.pending.delete(call.id);
        if (hasEnded(call)) {
          this.shownIn.delete(call.id);
          this.logged++;
        } else this.shownIn.set(call.id, file);
      }
    };
    await this.append(file, lines, written).finally(() => this.writing.clear());
  }

  /** Tells `written` how many of the lines are in the file, also when the disk filled up among them. */
  private async append(file: string, lines: string[], written?: (count: number) => void): Promise<void> {
    const handle = await open(file, APPEND);
    const bytes = Buffer.from(lines.join(''));
    let offset = 0;
    try {
      if (this.isTorn) await handle.write('\n');
      this.isTorn = false;
      while (offset < bytes.length) {
        offset += (await handle.write(bytes, offset, Math.min(WRITE_BYTES * 2, bytes.length - offset))).bytesWritten;
        this.isTorn = bytes[offset - 1] !== 0x0a;
        this.progressed();
      }
    } finally {
      const isWhole = offset === bytes.length;
      written?.(isWhole ? lines.length : lines.findIndex((line) => (offset -= Buffer.byteLength(line)) < 0));
      await handle.close();
    }
  }

  private async create(): Promise<string> {
    await makePrivate(this.files, TRAFFIC_FOLDER);
    const file = await this.files.prepare(`${TRAFFIC_FOLDER}/${newId()}${LOG_EXTENSION}`);
    // Tool output may be private.
    await writeFile(file, '', { flag: 'wx', mode: 0o600 });
    this.isTorn = false;
    return file;
  }
}
