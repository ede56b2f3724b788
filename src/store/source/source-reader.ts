import pMap from 'p-map';
import { bySort, type CallFilter, type CallSort } from '../../model/calls/call-filter.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';
import { priorities } from '../../model/records/ranking.js';
import { buildRecord, reviewPart } from '../../model/records/record.js';
import { blankReview } from '../../model/records/review.js';
import { type Backend, gather, MAX_GATHERED, PARALLEL_REQUESTS } from '../../model/source/backend.js';
import type { Call, CallWithBody, InspectorRecord, RecordSummary, Review, Tool } from '../../model/types.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { formatCount, iso } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import { isPresent } from '../idb/records.js';
import { type CallPage, type Change, noSuchRecord, type SessionPage, type StoreReader } from '../reader.js';
import type { Store } from '../store.js';
import type { ReportedCalls } from './reported-calls.js';
import type { ReviewOutbox } from './review-outbox.js';

/** The store also holds copies of the backend's calls, and those have no session. */
export const isOwnCall = ({ sessionId }: Call): boolean => sessionId !== undefined;

export interface SourceParts {
  backend: Backend;
  reported: ReportedCalls;
  outbox: ReviewOutbox;
  store: Store;
  subscribe(listener: (change: Change) => void): Unsubscribe;
  report(error: unknown): void;
}

/** Reads the history from a host's backend. The store, which is in memory, adds the calls that this page made. */
export class SourceReader implements StoreReader {
  /** The backend has more flags than `flagged` gave. */
  @tracked hasMoreFlags = false;
  private readonly provenSorts = new Set<string>();

  constructor(private readonly parts: SourceParts) {}

  subscribe(listener: (change: Change) => void): Unsubscribe {
    return this.parts.subscribe(listener);
  }

  async findCalls(filter: CallFilter, cursor?: string, signal?: AbortSignal, sort?: CallSort): Promise<CallPage> {
    const { items: ids, ...page } = await this.parts.reported.list({ filter, sort, cursor, signal });
    return { ids, ...page };
  }

  /** Whether the backend applies a sort. One that ignores it gives the newest calls, as it does without one. */
  async sorts(filter: CallFilter, sort: CallSort): Promise<boolean> {
    const key = JSON.stringify(sort);
    if (this.provenSorts.has(key)) return true;
    const [sorted, plain] = await Promise.all([
      this.findCalls(filter, undefined, undefined, sort),
      this.findCalls(filter),
    ]);
    const calls = sorted.ids.flatMap((id) => this.parts.reported.get(id)?.call ?? []);
    const isInOrder = calls.toSorted(bySort(sort)).every((call, at) => call === calls[at]);
    const isProven = isInOrder && sorted.ids.some((id) => !plain.ids.includes(id));
    if (isProven) this.provenSorts.add(key);
    return isProven;
  }

  /** A backend cannot be asked this, so only the store's own calls can match. */
  matchCalls(ids: string[], filter: CallFilter): Promise<string[]> {
    return this.parts.store.matchCalls(ids, filter);
  }

  async callRows(ids: string[]): Promise<RecordSummary[]> {
    const stored = await this.parts.store.callRows(ids);
    return this.rowsOf(ids, new Map(stored.map((row) => [row.latest.id, row])));
  }

  async summaries(ids: string[]): Promise<RecordSummary[]> {
    const { store } = this.parts;
    const [stored, rows] = await Promise.all([store.summaries(ids), store.callRows(ids)]);
    // A rerun that was made here is known to the backend as a call of its own.
    const reruns = new Set(rows.filter(({ latest }) => latest.rerunOf).map(({ latest }) => latest.id));
    const recordIds = ids.filter((id) => !reruns.has(id));
    return this.rowsOf(recordIds, new Map(stored.map((summary) => [summary.id, summary])));
  }

  async callsWithBodies(ids: string[]): Promise<CallWithBody[]> {
    const { store, reported } = this.parts;
    const stored = (await store.callsWithBodies(ids)).filter(({ call }) => isOwnCall(call) || call.rerunOf);
    const read = async (id: string): Promise<CallWithBody | undefined> =>
      stored.find(({ call }) => call.id === id) ?? reported.withBody(id);
    return (await pMap(ids, read, { concurrency: PARALLEL_REQUESTS })).filter(isPresent);
  }

  async record(id: string, callId?: string): Promise<InspectorRecord> {
    const [record] = await this.records([id], callId);
    if (!record) throw noSuchRecord(id);
    if (record.rating !== 'bad') return record;
    const peers = await this.flagged({ tool: record.toolName });
    return { ...record, priority: priorities(peers.flatMap(({ review }) => review ?? [])).get(id) ?? 0 };
  }

  /** The records that still exist, without their priorities. */
  async records(ids: string[], callId?: string): Promise<InspectorRecord[]> {
    const read = async (id: string): Promise<InspectorRecord | undefined> => {
      const [first] = await this.callsWithBodies([id]);
      const [summary] = first ? await this.summaries([id]) : [];
      if (!first || !summary?.review) return undefined;
      if (summary.latest.id === id) return buildRecord(first, first, summary.review, 0);
      return { ...(await this.parts.store.record(id, callId)), ...reviewPart(summary.review, 0) };
    };
    return (await pMap(ids, read, { concurrency: PARALLEL_REQUESTS })).filter(isPresent);
  }

  async recordsOfTool(tool: string, since: number, limit: number): Promise<RecordSummary[]> {
    const { store, outbox, report } = this.parts;
    const [bad, good, recent, stored] = await Promise.all([
      this.gather({ tool, rating: 'bad' }),
      this.gather({ tool, rating: 'good' }),
      this.gather({ tool, ...(since > 0 && { from: iso(since) }) }, limit),
      store.recordsOfTool(tool, since, limit),
    ]);
    if (bad.hasMore || good.hasMore) {
      const what = `${formatCount(MAX_GATHERED)} ${bad.hasMore ? 'flagged' : 'archived'} calls of ${tool}`;
      report(new Error(`Only the newest ${what} were read. The list of all calls has the rest.`));
    }
    const own = stored.filter(({ latest }) => isOwnCall(latest)).map(({ id }) => id);
    return this.summaries([
      ...new Set([...bad.items, ...good.items, ...recent.items, ...own, ...outbox.unsaved.keys()]),
    ]);
  }

  async flagged(filter?: CallFilter): Promise<RecordSummary[]> {
    const { items, hasMore } = await this.gather({ ...filter, rating: 'bad' });
    if (!filter) this.hasMoreFlags = hasMore;
    const records = await this.summaries([...new Set([...items.reverse(), ...this.parts.outbox.unsaved.keys()])]);
    return records.filter(({ review }) => review?.rating === 'bad');
  }

  async rerunArchived(): Promise<RecordSummary[]> {
    return this.summaries((await this.parts.store.rerunArchived()).map(({ id }) => id));
  }

  ignoredFields(): Promise<IgnoredFields> {
    return this.parts.store.ignoredFields();
  }

  definitions(hash: string): Promise<Tool[]> {
    return this.parts.store.definitions(hash);
  }

  /** The names that the backend has shown so far. */
  async toolNames(): Promise<string[]> {
    return [...this.parts.reported.names.tools].sort();
  }

  /** It asks for one more than `limit`, which tells whether a plain array is the whole list. */
  async sessionPage(limit: number): Promise<SessionPage> {
    let isPaged = true;
    const read = async (cursor: string | undefined): ReturnType<Backend['listSessions']> => {
      const page = await this.parts.backend.listSessions(limit + 1, cursor);
      isPaged = page.isPaged;
      return page;
    };
    const { items, hasMore, total } = await gather(read, limit);
    return { sessions: [...new Map(items.map((one) => [one.id, one])).values()], hasMore, total, isPaged };
  }

  private gather(filter: CallFilter, limit = MAX_GATHERED): Promise<{ items: string[]; hasMore: boolean }> {
    return gather((cursor) => this.parts.reported.list({ filter, cursor }), Math.min(limit, MAX_GATHERED));
  }

  private async rowsOf(ids: string[], stored: Map<string, RecordSummary>): Promise<RecordSummary[]> {
    const { reported } = this.parts;
    const rowOf = async (id: string): Promise<RecordSummary | undefined> => {
      const local = stored.get(id);
      const recordId = local?.id ?? id;
      const own = local && isOwnCall(local.first) ? local.first : undefined;
      if (!own && !reported.get(recordId)) await reported.withBody(recordId);
      const known = reported.get(recordId);
      const first = own ? this.withHostFacts(own) : known?.call;
      if (!first) return undefined;
      const latest = local?.latest.rerunOf ? this.withHostFacts(local.latest) : first;
      const review = this.reviewOf(first, local?.review);
      return { id: recordId, first, latest, review, proposal: review.rating === 'bad' ? known?.proposal : undefined };
    };
    return (await pMap(ids, rowOf, { concurrency: PARALLEL_REQUESTS })).filter(isPresent);
  }

  private withHostFacts(call: Call): Call {
    const { meta, sessionId } = this.parts.reported.get(call.id)?.call ?? call;
    return { ...call, meta, sessionId };
  }

  /** Only the store knows which of this page's reruns a rating is about. */
  private reviewOf(first: Call, stored: Review | undefined): Review {
    const blank = blankReview(first);
    const { rank = blank.rank, ...said } = this.parts.outbox.reviewOf(first.id);
    const at = this.parts.reported.get(first.id)?.changedAt || first.startedAt;
    const changedAt = { rating: Math.max(at, stored?.changedAt.rating ?? 0), comment: at, rank: at };
    return { ...blank, ...said, rank, judgedId: stored?.judgedId, changedAt };
  }
}
