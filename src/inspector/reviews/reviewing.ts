import { plural } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { baselineIdOf } from '../../model/records/judged.js';
import type { Call, CallWithBody, InspectorRecord, Rating, RecordSummary, Review } from '../../model/types.js';
import { requireBody, type StoreReader } from '../../store/reader.js';
import type { ReviewOutbox, UnsavedReview } from '../../store/source/review-outbox.js';
import type { SourceHistory } from '../../store/source/source-history.js';
import type { Store } from '../../store/store.js';
import { coalesce } from '../../util/coalesce.js';
import { isOther } from '../../model/compare/difference.js';
import type { Core } from '../core.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { telemetryOf } from '../core-services.js';
import { service } from '../service.js';
import { features } from '../../features.js';

export type { UnsavedReview };

export const UNDO_MS = 6000;

export interface Undoable {
  /** What was done: "Deleted 2 records." */
  text: string;
  ids: string[];
  until: number;
  /** Where the user asked for it. */
  origin?: object;
  undo: () => Promise<void>;
}

/** What the user does with records: read, rate, comment, rank and delete. */
export class Reviewing {
  /** This tab's deletions and un-ratings that can still be undone. */
  @tracked undoable: Undoable[] = [];
  private askedToPersist = false;

  /** Those of this history. The core's may be the next user's by the time that a step runs. */
  private readonly source?: SourceHistory;
  private readonly reader: StoreReader;
  private readonly store: Store;
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly typed = new Map<string, { text: string; save(): Promise<void> }>();

  constructor(private readonly core: Core) {
    ({ source: this.source, reader: this.reader, store: this.store } = core);
    this.source?.outbox.saved.subscribe(({ id, review: { rating, comment }, fields }) => {
      if ('rating' in fields || 'comment' in fields) telemetryOf(core).reviewed({ id, rating, comment });
    });
  }

  /** With a source: the reviews that its backend does not have yet. */
  get outbox(): ReviewOutbox | undefined {
    return this.source?.outbox;
  }

  /** A view that reads this renders again when a source reports a change, which may be to a call's output. */
  get revision(): number | undefined {
    return this.source?.changes.revision.read();
  }

  load(call: Call): Promise<CallWithBody> {
    return requireBody(this.reader, call.id);
  }

  /** Leaves out the calls that are gone. */
  loadAll(callIds: string[]): Promise<CallWithBody[]> {
    return this.reader.callsWithBodies(callIds);
  }

  async latestOf(id: string): Promise<Call | undefined> {
    return (await this.reader.summaries([id]))[0]?.latest;
  }

  /** The record, with `call` in place of its latest call if one is given. */
  record(id: string, call?: Call): Promise<InspectorRecord> {
    return this.reader.record(id, call?.id);
  }

  /** Resolves once it is saved. A source gives no record, since that takes further requests. */
  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord | void> {
    if (rating !== 'good' && rating !== 'bad' && rating !== null) {
      throw new TypeError(`A rating is "good", "bad" or null, not ${JSON.stringify(rating)}.`);
    }
    if (comment !== undefined && typeof comment !== 'string') throw new TypeError('A comment must be a string.');
    const record = await this.track<InspectorRecord | void>((this.source ?? this.store).rate(id, rating, comment));
    if (record) telemetryOf(this.core).reviewed({ id, rating, comment: record.comment });
    this.afterRating(id, rating);
    return record;
  }

  /** A rating by the user, who saw `seen`. With a source, a failure shows on the review and is not thrown. */
  async choose(id: string, rating: Rating | null, seen: Rating | null | undefined): Promise<void> {
    if (!this.source) return void (await this.rate(id, rating));
    this.source.review(id, { rating }, { rating: seen ?? null });
    this.afterRating(id, rating);
  }

  /** A press of Good or Bad. It takes that same rating back, unless the answer has changed since it was given. */
  toggle(id: string, rating: Rating, seen: Rating | null | undefined, origin?: object): Promise<void> {
    // At once, since a logout may follow. A teammate's rating that the user has not seen is not taken back either.
    if (this.source && seen !== rating) return this.choose(id, rating, seen);
    const decide = async (): Promise<void> => {
      const [record] = await this.reader.summaries([id]);
      if (record?.review?.rating !== rating || (await this.hasChanged(record))) await this.choose(id, rating, seen);
      else await this.unrate(record.review, origin);
    };
    return this.track(decide());
  }

  /** Takes each keystroke. @param seen The comment that the user is editing. */
  async comment(id: string, text: string, seen?: string): Promise<void> {
    if (this.source) return this.source.review(id, { comment: text }, seen === undefined ? {} : { comment: seen });
    const typed = this.typed.get(id) ?? {
      text,
      save: coalesce(async () => {
        await this.store.comment(id, typed.text);
        await this.emitReview(id);
      }),
    };
    this.typed.set(id, Object.assign(typed, { text }));
    await this.track(typed.save());
  }

  /** Moves a flagged record in front of another, or to the end. @param peers The flags that it is ranked among. */
  move(id: string, beforeId: string | undefined, peers: string[] = []): Promise<void> {
    return this.track(this.source?.moveFlagged(id, beforeId, peers) ?? this.store.moveFlagged(id, beforeId));
  }

  async flush(): Promise<void> {
    // A source's failures are tried once more, and then reported together.
    await (this.source ? Promise.allSettled(this.underWay) : Promise.all(this.underWay));
    await this.source?.outbox.flush();
  }

  async delete(ids: string[], origin?: object): Promise<Undoable> {
    const { store } = this;
    const until = Date.now() + UNDO_MS;
    await store.hide(ids, until);
    activeCallsOf(this.core).forget(ids);
    this.withdrawUndo(ids);
    const text = `Deleted ${plural(ids.length, 'record')}.`;
    return this.offerUndo({ text, ids, until, origin }, () => store.restore(ids));
  }

  private async hasChanged(record: RecordSummary): Promise<boolean> {
    if (record.latest.id === baselineIdOf(record)) return false;
    // A rerun that is under way has no verdict, so the last answer decides.
    const answerId = hasEnded(record.latest) ? record.latest.id : (await this.record(record.id)).runId;
    const [answered = record] = await this.reader.callRows([answerId ?? record.id]);
    const { verdictsOf } = await features.verdicts();
    return isOther(await verdictsOf(this.core).briefOn(answered));
  }

  private async unrate(review: Review, origin?: object): Promise<void> {
    const { id, rating, rank, toolName } = review;
    await this.choose(id, null, rating);
    const text = rating === 'bad' ? `Unflagged a call of ${toolName}.` : `Took Good back from a call of ${toolName}.`;
    this.offerUndo({ text, ids: [id], until: Date.now() + UNDO_MS, origin }, async () => {
      this.source?.review(id, { rating, rank }, { rating: null });
      await this.store.restoreRating(review);
      if (!this.source) await this.emitReview(id);
    });
  }

  private afterRating(id: string, rating: Rating | null): void {
    this.withdrawUndo([id]);
    if (!rating) return;
    this.askToPersist();
    // In the background: they never hold up a rating.
    const measure = async (): Promise<void> => {
      if ((await this.store.summaries([id])).length)
        await (await features.verdicts()).controlRunsOf(this.core).follow(id);
    };
    measure().catch(this.core.reporter());
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.underWay.add(work);
    return work.finally(() => this.underWay.delete(work));
  }

  private async emitReview(id: string): Promise<void> {
    const { rating = null, comment = '' } = (await this.reader.summaries([id]))[0]?.review ?? {};
    telemetryOf(this.core).reviewed({ id, rating, comment });
  }

  private offerUndo(done: Omit<Undoable, 'undo'>, undo: () => Promise<void>): Undoable {
    const expire = (): void => void (this.undoable = this.undoable.filter((other) => other !== action));
    const action: Undoable = {
      ...done,
      undo() {
        expire();
        return undo();
      },
    };
    this.undoable = [...this.undoable, action];
    setTimeout(expire, done.until - Date.now());
    return action;
  }

  /** An undo must not overwrite what the user did since. */
  private withdrawUndo(ids: string[]): void {
    const changed = new Set(ids);
    this.undoable = this.undoable.filter((action) => !action.ids.every((id) => changed.has(id)));
  }

  /** Without this a browser that is short of space may evict the store. */
  private askToPersist(): void {
    if (this.askedToPersist || this.core.limitation.value || this.core.isInMemory) return;
    this.askedToPersist = true;
    if ('storage' in navigator) navigator.storage.persist().catch(this.core.report);
  }
}

export const reviewingOf = service('reviewing', 'history', (core) => new Reviewing(core));
