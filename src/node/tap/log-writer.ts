import { constants } from 'node:fs';
import { appendFile, lutimes, writeFile } from 'node:fs/promises';
import type { CallEnd } from '../../model/calls/call.js';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { formatSize } from '../../util/format.js';
import { newId } from '../../util/ids.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { Tool } from '../../model/types.js';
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
import { pruneLogs } from './prune-logs.js';
import { warnOnce } from './warn.js';

/** What may wait in memory for a disk that is full or read-only. */
const MAX_RETRIED_BYTES = 1_000_000;
/** Without O_CREAT, so that a log which someone removed is noticed. */
const APPEND = { flag: constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW };

interface Pending {
  call: LoggedCall;
  status: CallEnd['status'];
  line: string;
}

function callLine(call: LoggedCall, end: CallEnd): string {
  const line = formatEntry({ type: 'call', call, end });
  if (line.length * 3 < MAX_LINE_BYTES || Buffer.byteLength(line) <= MAX_LINE_BYTES) return line;
  const error = { message: `The result was not logged: the call is over ${formatSize(MAX_LINE_BYTES)}.` };
  return formatEntry({ type: 'call', call, end: { ...end, result: undefined, error } });
}

/** Writes one session's log. It never throws: a failure is reported, and writing is tried again later. */
export class LogWriter {
  private readonly heartbeat = setInterval(() => void this.flush(), HEARTBEAT_MS).unref();
  /** By id, so that a call which ends before the next write takes one line. */
  private pending = new Map<string, Pending>();
  private pendingBytes = 0;
  private file?: string;
  private session?: LoggedSession;
  private writtenSession?: LoggedSession;
  private tools?: Tool[];
  /** Some clients list the tools before every call. */
  private writtenTools?: { tools: Tool[]; line: string };
  private endedAt?: number;
  private mayBeTorn = false;
  /** The file that shows each running call. */
  private readonly shownIn = new Map<string, string>();

  /** Writes what is waiting, or else just touches the file. */
  readonly flush = coalesce(() => this.write());

  constructor(private readonly files: NodeFiles) {}

  /** Nothing is written before this. */
  describe(session: LoggedSession): void {
    this.session = session;
  }

  list(tools: Tool[]): void {
    this.tools = tools;
  }

  add(call: LoggedCall, end: CallEnd): void {
    const line = callLine(call, end);
    this.pending.set(call.id, { call, status: end.status, line });
    this.pendingBytes += line.length;
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    this.endedAt = Date.now();
    await this.flush();
    this.session = undefined;
  }

  private async write(): Promise<void> {
    const { session, endedAt, pending, pendingBytes } = this;
    if (!session) return;
    this.pending = new Map();
    this.pendingBytes = 0;
    const attempt = (): Promise<void> => this.append(session, [...pending.values()], endedAt);
    try {
      await attempt().catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        // The panel has closed that session, or will. What follows is a new one.
        this.file = this.writtenSession = this.writtenTools = undefined;
        return attempt();
      });
    } catch (error) {
      warnOnce(`Cannot write the traffic log (${messageOf(error).split(',')[0]}). Calls still reach the server.`);
      this.mayBeTorn = this.file !== undefined;
      if (pendingBytes > MAX_RETRIED_BYTES) return;
      this.pending = new Map([...pending, ...this.pending]);
      this.pendingBytes += pendingBytes;
    }
  }

  private async append(session: LoggedSession, calls: Pending[], endedAt: number | undefined): Promise<void> {
    const isNew = !this.file;
    const file = (this.file ??= await this.create());
    const { tools, writtenTools } = this;
    const listed =
      !tools || tools === writtenTools?.tools ? writtenTools : { tools, line: formatEntry({ type: 'tools', tools }) };
    const text = [
      this.mayBeTorn ? '\n' : '',
      session === this.writtenSession ? '' : formatEntry({ type: 'session', session }),
      listed?.line === writtenTools?.line ? '' : listed?.line,
      // A call belongs to one session, so one that a removed log showed goes on under a new id.
      ...calls.map(({ call, line }) =>
        (this.shownIn.get(call.id) ?? file) === file ? line : line.replace(call.id, newId()),
      ),
      endedAt === undefined ? '' : formatEntry({ type: 'end', endedAt }),
    ].join('');
    await (text ? appendFile(file, text, APPEND) : lutimes(file, new Date(), new Date()));
    this.mayBeTorn = false;
    this.writtenSession = session;
    this.writtenTools = listed;
    for (const pending of calls) {
      if (hasEnded(pending)) this.shownIn.delete(pending.call.id);
      else this.shownIn.set(pending.call.id, file);
    }
    if (isNew) await pruneLogs(this.files).catch((error) => warnOnce(`Cannot prune old logs: ${messageOf(error)}`));
  }

  private async create(): Promise<string> {
    await makePrivate(this.files, TRAFFIC_FOLDER);
    const file = await this.files.prepare(`${TRAFFIC_FOLDER}/${newId()}${LOG_EXTENSION}`);
    // Tool output may be private.
    await writeFile(file, '', { flag: 'wx', mode: 0o600 });
    return file;
  }
}
