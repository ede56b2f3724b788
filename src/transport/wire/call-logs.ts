import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';

const MAX_LOG_BYTES = 4000;
export const SHARED_LOGS = '[Other calls were running too, so some of these lines may be theirs.]';
const CUT = '[Earlier lines were dropped.]';

/** Stderr is a pipe of its own, so what a server wrote before its reply can be read after it. */
export const LATE_STDERR_MS = 50;

/** A `notifications/message` as one entry of a log. Any other message gives undefined. */
export function logMessageOf({ method, params }: JsonObject): string | undefined {
  if (method !== 'notifications/message' || !isObject(params)) return undefined;
  const label = [params.level, params.logger].filter((part) => typeof part === 'string').join(' ');
  return `[${label || 'log'}] ${typeof params.data === 'string' ? params.data : stringifyJson(params.data)}`;
}

/** The end of a text that fits in so many bytes of UTF-8. */
function lastBytes(text: string, bytes: number): string {
  const encoded = new TextEncoder().encode(text);
  return encoded.length <= bytes ? text : new TextDecoder().decode(encoded.subarray(-bytes)).replace(/^\ufffd+/, '');
}

/** The server's stderr and log messages during one call. */
export class CallLog {
  /** False once the reply is in, while late stderr is still taken. */
  isRunning = true;
  isShared = false;
  private tail = '';

  add(entry: string): void {
    // Twice the limit in characters, so that `text` can still tell that something was dropped.
    const kept = MAX_LOG_BYTES * 2;
    this.tail += `${entry.slice(-kept)}\n`;
    if (this.tail.length > kept * 2) this.tail = this.tail.slice(-kept);
  }

  get text(): string | undefined {
    const said = this.tail.slice(0, -1);
    if (!said.trim()) return undefined;
    const notes = this.isShared ? [SHARED_LOGS] : [];
    const whole = [...notes, said].join('\n');
    if (lastBytes(whole, MAX_LOG_BYTES) === whole) return whole;
    const start = `${[...notes, CUT].join('\n')}\n`;
    return start + lastBytes(said, MAX_LOG_BYTES - start.length);
  }
}

/** Hands a server's stderr and log messages to the calls that are open. Secrets must be hidden before. */
export class CallLogs {
  private readonly open = new Set<CallLog>();

  start(): CallLog {
    const log = new CallLog();
    for (const other of this.open) if (other.isRunning) other.isShared = log.isShared = true;
    this.open.add(log);
    return log;
  }

  /** Log messages keep their order with the replies, so a call that has its reply gets no more of them. */
  addMessage(entry: string | undefined): void {
    if (entry !== undefined) for (const log of this.open) if (log.isRunning) log.add(entry);
  }

  addStderr(line: string): void {
    for (const log of this.open) {
      log.add(line);
      log.isShared ||= this.open.size > 1;
    }
  }

  end(log: CallLog): void {
    this.open.delete(log);
  }
}
