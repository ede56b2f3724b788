import { byteLength } from '../../util/bytes.js';
import { head } from '../../util/format.js';
import { newId } from '../../util/ids.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { Traffic } from '../../transport/types.js';
import { Revision, tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { BoundedMap } from '../../util/bounded-map.js';

const MAX_ENTRIES = 2000;
const MAX_TEXT = 20_000;
const MAX_TITLE = 200;

// A slice keeps its whole parent string alive; a clone does not.
const trim = (text: string, length: number): string =>
  text.length > length ? structuredClone(head(text, length)) : text;

/** Where an entry came from. */
export interface LogOrigin {
  server: string;
  /** Absent during a handshake, which comes before its session. */
  sessionId?: string;
  callId?: string;
}

export interface LogEntry extends LogOrigin {
  /** Also the correlation id that an error banner shows. */
  id: string;
  time: number;
  /** `log` is a server's `notifications/message`; `noise` is stdout that is not JSON-RPC. */
  kind: Traffic['kind'] | 'log';
  /** The method and id of a message, or a log message's level. */
  title: string;
  /** At most `MAX_TEXT` characters of it. */
  text: string;
  /** The length before it was cut. */
  size: number;
  isError: boolean;
}

function describe(traffic: Traffic): Pick<LogEntry, 'kind' | 'title' | 'text' | 'isError'> {
  if ('text' in traffic)
    return { kind: traffic.kind, title: '', text: traffic.text, isError: traffic.kind === 'error' };
  const { method, id, params, error, result } = traffic.message;
  // A long message is about to be cut, so writing it out again would be wasted.
  const text = traffic.source && traffic.source.length > MAX_TEXT ? traffic.source : stringifyJson(traffic.message);
  if (method === 'notifications/message' && isObject(params)) {
    const title = String(params.level);
    return { kind: 'log', title, text, isError: /error|critical|alert|emergency/.test(title) };
  }
  const title = [method ?? (error ? 'error' : 'result'), id === undefined ? '' : `#${String(id)}`].join(' ').trim();
  const isError = !traffic.isExpected && Boolean(error || (isObject(result) && result.isError));
  return { kind: traffic.kind, title, text, isError };
}

/** The latest traffic of every connection. It lives in memory only. */
export class MessageLog {
  /** How many old entries were dropped to make room. */
  @tracked dropped = 0;
  private kept: LogEntry[] = [];
  /** The requests with no reply yet, by server, direction and id. */
  private readonly unanswered = new BoundedMap<string, LogEntry>(MAX_ENTRIES);
  /** The requests that had no reply at the last erasure. */
  private erased = new Set<string>();
  private readonly partners = new WeakMap<LogEntry, LogEntry>();
  private readonly revision = new Revision();

  /** Oldest first. */
  get entries(): readonly LogEntry[] {
    this.revision.read();
    return this.kept;
  }

  /** A request's reply, or a reply's request. */
  partnerOf(entry: LogEntry): LogEntry | undefined {
    return this.partners.get(entry);
  }

  add(origin: LogOrigin, traffic: Traffic, redact: (text: string) => string = (text) => text): LogEntry {
    const described = describe(traffic);
    // Hidden before it is cut, or the cut could leave half a secret.
    const text = redact(described.text);
    const entry = {
      ...described,
      id: newId().slice(-8),
      time: Date.now(),
      ...origin,
      title: trim(described.title, MAX_TITLE),
      text: trim(text, MAX_TEXT),
      size: byteLength(text),
    };
    if ('message' in traffic && !this.pair(entry, traffic.message)) return entry;
    if (this.kept.push(entry) > MAX_ENTRIES) {
      this.kept.shift();
      this.dropped++;
    }
    this.revision.changed();
    return entry;
  }

  clear(): void {
    this.kept = [];
    this.unanswered.clear();
    this.dropped = 0;
    this.revision.changed();
  }

  /** Clears the log, and keeps out the replies that are still on their way. */
  erase(): void {
    this.erased = new Set([...this.erased, ...this.unanswered.keys()]);
    this.clear();
  }

  /** Links a reply to its request. Returns false for the reply to an erased request. */
  private pair(entry: LogEntry, { id, method }: JsonObject): boolean {
    if (id === undefined) return true;
    const { unanswered, partners } = this;
    // Each side numbers its own requests.
    const key = JSON.stringify([entry.server, (entry.kind === 'sent') === (method !== undefined), String(id)]);
    if (this.erased.delete(key) && method === undefined) return false;
    const request = unanswered.get(key);
    unanswered.delete(key);
    if (method !== undefined) unanswered.set(key, entry);
    else if (request) partners.set(request, entry).set(entry, request);
    return true;
  }
}

export const logOf = service('log', 'page', () => new MessageLog());
