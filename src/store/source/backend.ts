import { buildCall } from '../../model/calls/call.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import type { HistorySource } from '../../model/calls/history-source.js';
import { readImportedCall } from '../../model/calls/imported-call.js';
import type { CountTokens } from '../../model/calls/tokens.js';
import type { CallWithBody, HostReview, Session } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { formatDuration } from '../../util/format.js';
import { aCount, anAmount, anArray, aName, aString, aTime, expect, Fields, type Kind } from '../../util/json/fields.js';
import { untilAborted } from '../../util/async.js';

export interface SourceSettings {
  timeoutMs(): number;
  countTokens: CountTokens;
  /** Called when background work fails. */
  report(error: unknown): void;
}

/** A call as the backend returned it. */
export interface Reported extends CallWithBody {
  review?: HostReview;
}

export interface ReportedPage {
  calls: Reported[];
  cursor?: string;
  total?: number;
}

const SESSIONS = 200;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const aMoment: Kind<number> = { expected: aTime.expected, read: (value) => anAmount.read(value) ?? aTime.read(value) };

function readSession(entry: unknown, at: number): Session {
  const fields = new Fields(entry, `sessions[${at}]`);
  const startedAt = fields.required('startedAt', aMoment);
  const endedAt = fields.optional('endedAt', aMoment) ?? null;
  return {
    id: fields.required('id', aName),
    source: 'import',
    clientName: fields.optional('clientName', aString),
    server: fields.optional('server', aString) ?? '',
    startedAt,
    endedAt,
    seenAt: endedAt ?? startedAt,
    calls: fields.optional('calls', aCount) ?? 0,
    tokens: fields.optional('tokens', anAmount) ?? 0,
    exactTokens: fields.optional('tokens', anAmount),
  };
}

/** A host's source, with a time limit on each request and a check on each reply. */
export class Backend {
  private readonly life = new AbortController();

  constructor(
    readonly source: HistorySource,
    private readonly settings: SourceSettings,
  ) {}

  /** Aborts every request. Later replies are ignored. */
  close(): void {
    this.life.abort();
  }

  get isClosed(): boolean {
    return this.life.signal.aborted;
  }

  listCalls(given: CallFilter, limit: number, after?: string, signal?: AbortSignal): Promise<ReportedPage> {
    const filter = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
    // As JSON, so that the source gets its cursor back as the kind of value that it gave.
    const cursor = after === undefined ? undefined : (JSON.parse(after) as string);
    const read = (reply: unknown): ReportedPage => {
      const page = new Fields(reply, 'reply');
      const { nextCursor } = page.raw;
      const next = (nextCursor ?? '') === '' ? undefined : JSON.stringify(nextCursor);
      if (next !== undefined && next === after) throw new Error('its nextCursor is the cursor that it was given');
      const calls = page.required('calls', anArray).map((call, at) => this.readCall(call, `calls[${at}]`));
      return { calls, cursor: next, total: page.optional('total', aCount) };
    };
    return this.request(
      'listCalls',
      (signal) => this.source.listCalls({ filter, cursor, limit, signal }),
      read,
      signal,
    );
  }

  getCall(id: string): Promise<Reported | undefined> {
    const read = (reply: unknown): Reported | undefined => {
      const found = reply === undefined || reply === null ? undefined : this.readCall(reply, 'call');
      if (found && found.call.id !== id) throw new Error(`it gave call "${found.call.id}" for "${id}"`);
      return found;
    };
    return this.request('getCall', (signal) => this.source.getCall(id, { signal }), read);
  }

  listSessions(): Promise<Session[]> {
    return this.request(
      'listSessions',
      (signal) => this.source.listSessions({ limit: SESSIONS, signal }),
      (reply) => expect(reply, anArray, 'reply').map(readSession),
    );
  }

  saveReview(id: string, { rating, comment }: HostReview): Promise<void> {
    return this.request(
      'saveReview',
      () => this.source.saveReview?.(id, { rating, comment }),
      () => undefined,
    );
  }

  private readCall(entry: unknown, path: string): Reported {
    const { raw } = new Fields(entry, path);
    const isBare = !raw.result && !raw.error;
    const { start, end, review } = readImportedCall(isBare ? { ...raw, result: {} } : raw, path);
    // A count of the input alone would pass for the whole call's.
    const known = isBare ? { ...end, result: undefined, tokens: end.tokens ?? 0 } : end;
    // Each of a backend's calls is a record of its own, with its own review.
    return { ...buildCall({ ...start, rerunOf: undefined }, known, this.settings.countTokens), review };
  }

  /** Ends on time even when the source ignores its signal. */
  private async request<T>(
    method: string,
    request: (signal: AbortSignal) => unknown,
    read: (reply: unknown) => T,
    unwanted?: AbortSignal,
  ): Promise<T> {
    const own = new AbortController();
    const limitMs = Math.min(this.settings.timeoutMs(), LONGEST_TIMER_MS);
    const timer = setTimeout(() => own.abort(new Error(`No answer came in ${formatDuration(limitMs)}.`)), limitMs);
    const stops = [this.life.signal, ...(unwanted ? [unwanted] : [])];
    const stop = (): void => own.abort();
    for (const signal of stops) signal.addEventListener('abort', stop);
    let reply: unknown;
    try {
      for (const signal of stops) signal.throwIfAborted();
      reply = await untilAborted(request(own.signal), own.signal);
    } finally {
      clearTimeout(timer);
      for (const signal of stops) signal.removeEventListener('abort', stop);
    }
    try {
      return read(reply);
    } catch (cause) {
      throw new Error(`The source's ${method} gave a faulty reply: ${messageOf(cause)}.`, { cause });
    }
  }
}
