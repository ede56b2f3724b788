import { type ImportedCall, toImportedCall } from '../../model/calls/imported-call.js';
import { ranksForMove } from '../../model/records/rank-keys.js';
import { byRank, rankAt } from '../../model/records/ranking.js';
import { Backend, type BackendSettings } from '../../model/source/backend.js';
import type { Facets, HistorySource } from '../../model/source/history-source.js';
import type { Rating } from '../../model/types.js';
import { parseJson, stringifyJson } from '../../util/json/json.js';
import { noSuchRecord } from '../reader.js';
import type { Store } from '../store.js';
import { ReportedCalls } from './reported-calls.js';
import { type ReviewEdit, ReviewOutbox, type SeenReview } from './review-outbox.js';
import { SourceChanges } from './source-changes.js';
import { isOwnCall, SourceReader } from './source-reader.js';
import { StoreCopies } from './store-copies.js';

/** A backend may have to read every call to answer. */
const FACETS_FRESH_MS = 30_000;

export interface SourceSettings extends BackendSettings {
  /** Called when background work fails. */
  report(error: unknown): void;
}

/** A history that a host's backend owns. It lasts as long as its source object, and keeps nothing on disk. */
export class SourceHistory {
  readonly backend: Backend;
  readonly reported: ReportedCalls;
  readonly outbox: ReviewOutbox;
  readonly changes: SourceChanges;
  readonly reader: SourceReader;
  readonly copies: StoreCopies;
  private readonly life = new AbortController();
  private lastFacets?: { at: number; reply: Promise<Partial<Facets>> };
  private lastFlagAt = 0;

  /** @param store One in memory. */
  constructor(
    source: HistorySource,
    private readonly store: Store,
    private readonly settings: SourceSettings,
  ) {
    const { report } = settings;
    const backend = (this.backend = new Backend(source, settings));
    const reported = (this.reported = new ReportedCalls(backend));
    const outbox = (this.outbox = new ReviewOutbox(backend, reported, (id) => this.ownCall(id)));
    const changes = (this.changes = new SourceChanges(source, reported, store, report));
    const parts = { backend, reported, outbox, store, report, subscribe: changes.subscribe };
    this.reader = new SourceReader(parts);
    this.copies = new StoreCopies(parts, this.reader);

    const reviewed = (ids: string[]): void => {
      changes.emit({ records: new Set(ids), calls: new Set(ids), reviewed: true });
      this.copies.follow(ids);
    };
    reported.changed.subscribe(reviewed);
    outbox.changed.subscribe((id) => reviewed([id]));
    outbox.saved.subscribe(
      ({ id, fields }) => 'rating' in fields && changes.emit({ calls: new Set([id]), rated: true }),
    );
    reported.namesChanged.subscribe(() => changes.emit({ names: true }));
    const { signal } = this.life;
    addEventListener('beforeunload', (event) => outbox.unsaved.size && event.preventDefault(), { signal });
    addEventListener('pagehide', () => this.handOver(), { signal });
  }

  close(): void {
    this.handOver();
    this.life.abort();
    this.backend.close();
    this.changes.close();
    this.copies.stop();
  }

  /** Asks the backend for a call, unless it has been asked since its last change. */
  async refresh(id: string): Promise<void> {
    const [stored] = await this.store.callRows([id]);
    const asked = this.reported.withBody(stored?.id ?? id);
    // The page's own call can be shown and rated during an outage. A save then reports the failure.
    await (stored && isOwnCall(stored.first) ? void Promise.allSettled([asked]) : asked);
  }

  /** The names that the backend has in all, as far as it tells. */
  facets(): Promise<Partial<Facets>> {
    if (!this.lastFacets || Date.now() - this.lastFacets.at > FACETS_FRESH_MS) {
      const asked = (this.lastFacets = { at: Date.now(), reply: this.backend.facets() });
      // Its callers get the failure, and the next one asks again.
      asked.reply.catch(() => (asked.at = 0));
    }
    return this.lastFacets.reply;
  }

  /** It shows at once, and is sent in the background. A new flag goes last. */
  review(id: string, edit: ReviewEdit, seen?: SeenReview): void {
    if (!this.backend.source.saveReview) throw new Error('Nothing can be rated, since the source has no saveReview.');
    const isNewFlag = edit.rating === 'bad' && !edit.rank && this.outbox.reviewOf(id).rating !== 'bad';
    if (isNewFlag) this.lastFlagAt = Math.max(Date.now(), this.lastFlagAt + 1);
    this.outbox.edit(id, isNewFlag ? { ...edit, rank: rankAt(this.lastFlagAt) } : edit, seen);
    if (edit.rating) this.copies.judgeLatest(id).catch(this.settings.report);
  }

  /** Resolves once the backend has the review. */
  async rate(id: string, rating: Rating | null, comment?: string): Promise<void> {
    const isKnown = this.reported.get(id)?.call ?? (await this.reader.summaries([id]))[0];
    if (!isKnown) throw noSuchRecord(id);
    this.review(id, { rating, ...(comment !== undefined && { comment }) });
    await this.outbox.settled(id);
  }

  /** @param peers The flags of the record's tool as the user sees them, itself too. */
  async moveFlagged(id: string, beforeId: string | undefined, peers: string[]): Promise<void> {
    const reviews = (await this.reader.summaries(peers)).flatMap(({ review }) => review ?? []);
    const others = reviews.filter((other) => other.rating === 'bad' && other.id !== id).sort(byRank);
    const index = others.findIndex((other) => other.id === beforeId);
    for (const [moved, rank] of ranksForMove(id, index === -1 ? others.length : index, others))
      this.review(moved, { rank });
  }

  private async ownCall(id: string): Promise<ImportedCall | undefined> {
    const [[entry], sessions] = await Promise.all([this.store.callsWithBodies([id]), this.store.sessions()]);
    if (!entry || !isOwnCall(entry.call)) return undefined;
    const session = sessions.find((one) => one.id === entry.call.sessionId);
    const { sessionEndedAt: _stillOpen, ...call } = toImportedCall(entry, session);
    return parseJson(stringifyJson(call)) as ImportedCall;
  }

  /** The screen may be another user's by the time that one fails. */
  private handOver(): void {
    for (const saving of this.outbox.handOver())
      saving.catch((error: unknown) => console.error('[mcp-inspector] A review was not saved.', error));
  }
}
