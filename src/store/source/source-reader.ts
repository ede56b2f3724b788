import type { CallFilter } from '../../model/calls/call-filter.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';
import { buildRecord } from '../../model/records/record.js';
import { blankReview } from '../../model/records/review.js';
import type {
  Call,
  CallWithBody,
  HostReview,
  InspectorRecord,
  RecordSummary,
  Session,
  Tool,
} from '../../model/types.js';
import { Emitter, type Unsubscribe } from '../../util/emitter.js';
import { formatCount, iso } from '../../util/format.js';
import { isPresent } from '../idb/records.js';
import { type CallPage, type Change, changeOf, noSuchRecord, type StoreReader } from '../reader.js';
import type { Store } from '../store.js';
import type { Backend, SourceSettings } from './backend.js';
import { ReportedCalls } from './reported-calls.js';

const PAGE = 100;
/** The most calls that a list without paging takes from a backend. */
const MAX_GATHERED = 1000;
/** A busy backend is asked again at most this often. */
const CHANGE_GAP_MS = 500;

/**
 * Reads the history from a host's backend. The store holds only what this page made or reviewed: its calls and reruns,
 * and copies for the records file. A call that is in both, by its id, is one record.
 */
export class SourceReader implements StoreReader {
  protected readonly reported: ReportedCalls;
  protected readonly changes = new Emitter<Change>();
  /** Reviews that are on their way to the backend. */
  protected readonly unsaved = new Map<string, HostReview>();
  private listeners = 0;
  private unsubscribeFromBackend?: Unsubscribe;

  constructor(
    protected readonly backend: Backend,
    protected readonly store: Store,
    protected readonly settings: SourceSettings,
  ) {
    this.reported = new ReportedCalls(backend);
    this.reported.namesChanged.subscribe(() => this.changes.emit(changeOf({ names: true })));
  }

  subscribe(listener: (change: Change) => void): Unsubscribe {
    const stops = [this.store.subscribe(listener), this.changes.subscribe(listener)];
    if (++this.listeners === 1) this.unsubscribeFromBackend = this.subscribeToBackend();
    return () => {
      for (const stop of stops) stop();
      if (--this.listeners === 0) this.unsubscribeFromBackend?.();
    };
  }

  findCalls(filter: CallFilter, cursor?: string, signal?: AbortSignal): Promise<CallPage> {
    return this.reported.list(filter, PAGE, cursor, signal);
  }

  /** A backend cannot be asked this, so only the store's own calls can match. */
  matchCalls(ids: string[], filter: CallFilter): Promise<string[]> {
    return this.store.matchCalls(ids, filter);
  }

  async callRows(ids: string[]): Promise<RecordSummary[]> {
    return this.fillFromBackend(ids, new Map((await this.store.callRows(ids)).map((row) => [row.latest.id, row])));
  }

  async summaries(ids: string[]): Promise<RecordSummary[]> {
    // A rerun that was made here is known to the backend as a call of its own.
    const [local, rows] = await Promise.all([this.store.summaries(ids), this.store.callRows(ids)]);
    const reruns = new Set(rows.filter(({ latest }) => latest.rerunOf).map(({ latest }) => latest.id));
    const recordIds = ids.filter((id) => !reruns.has(id));
    return this.fillFromBackend(recordIds, new Map(local.map((summary) => [summary.id, summary])));
  }

  async callsWithBodies(ids: string[]): Promise<CallWithBody[]> {
    const local = new Map((await this.store.callsWithBodies(ids)).map((entry) => [entry.call.id, entry]));
    return (await Promise.all(ids.map(async (id) => local.get(id) ?? this.reported.withBody(id)))).filter(isPresent);
  }

  async record(id: string, callId?: string): Promise<InspectorRecord> {
    const [[local], [summary]] = await Promise.all([this.store.summaries([id]), this.summaries([id])]);
    if (local) {
      const { rating = null, comment = '' } = summary?.review ?? {};
      return { ...(await this.store.record(id, callId)), rating, comment };
    }
    const found = summary && (await this.reported.withBody(id));
    if (!found) throw noSuchRecord(id);
    return buildRecord(found, found, this.withBackendData({ id, first: found.call, latest: found.call }).review, 0);
  }

  async recordsOfTool(tool: string, since: number, limit: number): Promise<RecordSummary[]> {
    const lists = await Promise.all([
      this.gather({ tool, rating: 'bad' }, `flagged calls of ${tool}`),
      this.gather({ tool, rating: 'good' }, `archived calls of ${tool}`),
      this.gather({ tool, ...(since > 0 && { from: iso(since) }) }, undefined, limit),
      this.store.recordsOfTool(tool, since, limit).then((local) => local.map(({ id }) => id)),
    ]);
    return this.summaries([...new Set(lists.flat())]);
  }

  async flagged(): Promise<RecordSummary[]> {
    const [listed, local] = await Promise.all([this.gather({ rating: 'bad' }, 'flagged calls'), this.store.flagged()]);
    const localIds = local.map(({ id }) => id);
    // A teammate may have taken a flag back.
    const unlisted = listed.length < MAX_GATHERED ? localIds.filter((id) => !listed.includes(id)) : [];
    await Promise.all(unlisted.map((id) => this.reported.withBody(id)));
    const records = await this.summaries([...new Set([...localIds, ...listed.reverse()])]);
    return records.filter(({ review }) => review?.rating === 'bad');
  }

  async rerunArchived(): Promise<RecordSummary[]> {
    return (await this.store.rerunArchived()).map((summary) => this.withBackendData(summary));
  }

  ignoredFields(): Promise<IgnoredFields> {
    return this.store.ignoredFields();
  }

  definitions(hash: string): Promise<Tool[]> {
    return this.store.definitions(hash);
  }

  /** A backend cannot be asked, so these are the names that it has shown so far. */
  async toolNames(): Promise<string[]> {
    return [...new Set([...this.reported.toolNames, ...(await this.store.toolNames())])].sort();
  }

  sessions(): Promise<Session[]> {
    return this.backend.listSessions();
  }

  /** Rows from the store, and from the backend for the ids that the store lacks. */
  private async fillFromBackend(ids: string[], local: Map<string, RecordSummary>): Promise<RecordSummary[]> {
    const rowOf = async (id: string): Promise<RecordSummary | undefined> => {
      if (local.has(id)) return local.get(id);
      const call = (this.reported.get(id) ?? (await this.reported.withBody(id)))?.call;
      return call && { id, first: call, latest: call };
    };
    return (await Promise.all(ids.map(rowOf))).filter(isPresent).map((row) => this.withBackendData(row));
  }

  /** The backend's review, unless using it would erase a local one that the backend never had or cannot store. */
  protected reportedReview({ id, first, review }: RecordSummary): HostReview | undefined {
    const known = this.reported.get(id);
    if (!review) return known?.review;
    return this.backend.source.saveReview && (first.fromSource || known?.wasReviewed) ? known?.review : undefined;
  }

  /** Adds what only the backend knows. */
  private withBackendData(summary: RecordSummary): RecordSummary {
    const { id, first, latest, review } = summary;
    const withFacts = (call: Call): Call => {
      const { meta, sessionId } = this.reported.get(call.id)?.call ?? call;
      return { ...call, meta, sessionId };
    };
    const hosts = this.unsaved.get(id) ?? this.reportedReview(summary);
    const shown = hosts ? { ...(review ?? blankReview(first)), author: undefined, ...hosts } : review;
    return { id, first: withFacts(first), latest: withFacts(latest), review: shown };
  }

  /** The ids of the newest matching calls. With `what`, the user is told when there are more. */
  private async gather(filter: CallFilter, what?: string, limit = MAX_GATHERED): Promise<string[]> {
    const ids: string[] = [];
    let cursor: string | undefined;
    let requests = 0;
    do {
      const page = await this.findCalls(filter, cursor);
      ids.push(...page.ids);
      cursor = page.cursor;
    } while (cursor !== undefined && ids.length < Math.min(limit, MAX_GATHERED) && ++requests < PAGE);
    if (cursor !== undefined && what) {
      const count = formatCount(ids.length);
      this.settings.report(
        new Error(`Only the newest ${count} ${what} were read. The list of all calls has the rest.`),
      );
    }
    return ids;
  }

  private subscribeToBackend(): Unsubscribe {
    let resting: ReturnType<typeof setTimeout> | undefined;
    let isDue = false;
    const onChange = (): void => {
      isDue = resting !== undefined;
      if (isDue) return;
      resting = setTimeout(() => {
        resting = undefined;
        if (isDue) onChange();
      }, CHANGE_GAP_MS);
      this.reported.forgetBodies();
      this.changes.emit(changeOf({ everything: true }));
    };
    let undo: unknown;
    try {
      undo = this.backend.source.subscribe?.(onChange);
    } catch (error) {
      this.settings.report(error);
    }
    return () => {
      clearTimeout(resting);
      if (typeof undo === 'function') undo();
    };
  }
}
