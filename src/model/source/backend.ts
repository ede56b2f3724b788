import { untilAborted } from '../../util/async.js';
import { messageOf } from '../../util/errors.js';
import { formatDuration } from '../../util/format.js';
import type { CallFilter, CallSort } from '../calls/call-filter.js';
import type { ToolStats } from '../calls/stats.js';
import type { CountTokens } from '../calls/tokens.js';
import type { Session } from '../types.js';
import type { Facets, HistorySource, ReviewContext, SourceProposal, SourceReview } from './history-source.js';
import { type Page, readCall, readFacets, readPage, readSession, readStats, type Reported } from './replies.js';

export interface BackendSettings {
  timeoutMs(): number;
  countTokens?: CountTokens;
}

export interface CallsRequest {
  filter: CallFilter;
  sort?: CallSort;
  cursor?: string;
  signal?: AbortSignal;
}

export const CALLS_PER_PAGE = 100;
/** The most calls that a list without paging takes from a backend. */
export const MAX_GATHERED = 1000;
/** How many calls are asked for at once. A browser opens six connections to a host. */
export const PARALLEL_REQUESTS = 6;
const MAX_REQUESTS = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const withoutEmptyParts = (filter: CallFilter): CallFilter =>
  Object.fromEntries(Object.entries(filter).filter(([, value]) => value));
const givenCursor = (cursor: string | undefined): string | undefined => cursor && (JSON.parse(cursor) as string);

/** Reads pages until it has `limit` items, or all of them. */
export async function gather<T>(
  read: (cursor: string | undefined) => Promise<Page<T>>,
  limit: number,
): Promise<{ items: T[]; hasMore: boolean; total?: number }> {
  const first = await read(undefined);
  let { items, cursor } = first;
  for (let requests = 1; cursor !== undefined && items.length < limit && requests < MAX_REQUESTS; requests++) {
    const page = await read(cursor);
    items = items.concat(page.items);
    cursor = page.cursor;
  }
  return { items: items.slice(0, limit), hasMore: cursor !== undefined || items.length > limit, total: first.total };
}

/** A host's source, with a time limit on each request and a check on each reply. */
export class Backend {
  private readonly life = new AbortController();

  constructor(
    readonly source: HistorySource,
    private readonly settings: BackendSettings,
  ) {}

  /** Aborts every read, and makes no further request. */
  close(): void {
    this.life.abort();
  }

  get isClosed(): boolean {
    return this.life.signal.aborted;
  }

  listCalls({ filter, sort, cursor, signal }: CallsRequest): Promise<Page<Reported>> {
    const request = { filter: withoutEmptyParts(filter), ...(sort && { sort }), cursor: givenCursor(cursor) };
    return this.read(
      'listCalls',
      (signal) => this.source.listCalls({ ...request, limit: CALLS_PER_PAGE, signal }),
      (reply) => readPage(reply, 'calls', (call, path) => readCall(call, path, this.settings.countTokens), cursor),
      signal,
    );
  }

  getCall(id: string): Promise<Reported | undefined> {
    const check = (reply: unknown): Reported | undefined => {
      if (reply === undefined || reply === null) return undefined;
      const found = readCall(reply, 'call', this.settings.countTokens);
      if (found.call.id !== id) throw new Error(`it gave call "${found.call.id}" for "${id}"`);
      return found;
    };
    return this.read('getCall', (signal) => this.source.getCall(id, { signal }), check);
  }

  /** `isPaged` is false for a source that answers with a plain array. */
  listSessions(limit: number, cursor?: string): Promise<Page<Session> & { isPaged: boolean }> {
    return this.read(
      'listSessions',
      (signal) => this.source.listSessions({ cursor: givenCursor(cursor), limit, signal }),
      (reply) => ({
        ...readPage(Array.isArray(reply) ? { sessions: reply } : reply, 'sessions', readSession, cursor),
        isPaged: !Array.isArray(reply),
      }),
    );
  }

  stats(filter: CallFilter, signal?: AbortSignal): Promise<ToolStats[]> {
    const ask = (signal: AbortSignal): unknown => this.source.stats?.({ filter: withoutEmptyParts(filter), signal });
    return this.read('stats', ask, readStats, signal);
  }

  facets(): Promise<Partial<Facets>> {
    return this.read('facets', (signal) => this.source.facets?.({ signal }) ?? {}, readFacets);
  }

  /** The source is called in this same task. Closing does not cut the wait for its answer short. */
  async saveReview(id: string, review: SourceReview, context: ReviewContext): Promise<void> {
    this.life.signal.throwIfAborted();
    await this.inTime(() => this.source.saveReview?.(id, review, context));
  }

  async saveProposal(id: string, proposal: SourceProposal): Promise<void> {
    await this.inTime(() => this.source.saveProposal?.(id, proposal));
  }

  private async read<T>(
    method: string,
    ask: (signal: AbortSignal) => unknown,
    check: (reply: unknown) => T,
    unwanted?: AbortSignal,
  ): Promise<T> {
    const reply = await this.inTime(ask, [this.life.signal, ...(unwanted ? [unwanted] : [])]);
    try {
      return check(reply);
    } catch (cause) {
      throw new Error(`The source's ${method} gave a faulty reply: ${messageOf(cause)}.`, { cause });
    }
  }

  /** Ends on time even when the source ignores its signal. */
  private async inTime(ask: (signal: AbortSignal) => unknown, stops: AbortSignal[] = []): Promise<unknown> {
    const late = new AbortController();
    const signal = AbortSignal.any([late.signal, ...stops]);
    signal.throwIfAborted();
    const limitMs = Math.min(this.settings.timeoutMs(), LONGEST_TIMER_MS);
    const timer = setTimeout(() => late.abort(new Error(`No answer came in ${formatDuration(limitMs)}.`)), limitMs);
    try {
      return await untilAborted(ask(signal), signal);
    } finally {
      clearTimeout(timer);
    }
  }
}
