import { plural } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { baselineIdOf } from '../../model/records/judged.js';
import type { Call, CallWithBody, InspectorRecord, Rating, RecordSummary, Review } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import type { ReviewStore } from '../../store/store.js';
import { isOther } from '../../model/compare/difference.js';
import type { Core } from '../core.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { telemetryOf } from '../core-services.js';
import { service } from '../service.js';
import { features } from '../../features.js';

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

  constructor(private readonly core: Core) {}

  load(call: Call): Promise<CallWithBody> {
    return requireBody(this.core.reader, call.id);
  }

  /** Leaves out the calls that are gone. */
  loadAll(callIds: string[]): Promise<CallWithBody[]> {
    return this.core.reader.callsWithBodies(callIds);
  }

  async latestOf(id: string): Promise<Call | undefined> {
    return (await this.core.reader.summaries([id]))[0]?.latest;
  }

  /** The record, with `call` in place of its latest call if one is given. */
  record(id: string, call?: Call): Promise<InspectorRecord> {
    return this.core.reader.record(id, call?.id);
  }

  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    if (rating !== 'good' && rating !== 'bad' && rating !== null) {
      throw new TypeError(`A rating is "good", "bad" or null, not ${JSON.stringify(rating)}.`);
    }
    if (comment !== undefined && typeof comment !== 'string') throw new TypeError('A comment must be a string.');
    const record = await this.writer.rate(id, rating, comment);
    this.withdrawUndo([id]);
    telemetryOf(this.core).reviewed({ id, rating, comment: record.comment });
    if (rating) this.askToPersist();
    // In the background: they never hold up a rating.
    if (rating)
      features
        .verdicts()
        .then(({ controlRunsOf }) => controlRunsOf(this.core).follow(id))
        .catch(this.core.report);
    return record;
  }

  /** A press of Good or Bad. It takes that same rating back, unless the answer has changed since it was given. */
  async toggle(id: string, rating: Rating, origin?: object): Promise<void> {
    const [record] = await this.core.reader.summaries([id]);
    if (record?.review?.rating !== rating || (await this.hasChanged(record))) await this.rate(id, rating);
    else await this.unrate(record.review, origin);
  }

  async comment(id: string, comment: string): Promise<void> {
    await this.writer.comment(id, comment);
    const [summary] = await this.core.reader.summaries([id]);
    telemetryOf(this.core).reviewed({ id, rating: summary?.review?.rating ?? null, comment });
  }

  /** Moves a flagged record in front of another, or to the end. */
  move(id: string, beforeId: string | undefined): Promise<void> {
    return this.writer.moveFlagged(id, beforeId);
  }

  async delete(ids: string[], origin?: object): Promise<Undoable> {
    const { store } = this.core;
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
    const [answered = record] = await this.core.reader.callRows([answerId ?? record.id]);
    const { verdictsOf } = await features.verdicts();
    return isOther(await verdictsOf(this.core).briefOn(answered));
  }

  private async unrate(review: Review, origin?: object): Promise<void> {
    const { id, rating, toolName } = review;
    const { source, store } = this.core;
    await this.rate(id, null);
    const text = rating === 'bad' ? `Unflagged a call of ${toolName}.` : `Took Good back from a call of ${toolName}.`;
    this.offerUndo({ text, ids: [id], until: Date.now() + UNDO_MS, origin }, async () => {
      await source?.rate(id, rating);
      await store.restoreRating(review);
      await this.emitReview(id);
    });
  }

  private async emitReview(id: string): Promise<void> {
    const { rating = null, comment = '' } = (await this.core.reader.summaries([id]))[0]?.review ?? {};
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

  private get writer(): Pick<ReviewStore, 'rate' | 'comment' | 'moveFlagged'> {
    return this.core.source ?? this.core.store;
  }

  /** Without this a browser that is short of space may evict the store. */
  private askToPersist(): void {
    if (this.askedToPersist || this.core.limitation.value || this.core.isInMemory) return;
    this.askedToPersist = true;
    if ('storage' in navigator) navigator.storage.persist().catch(this.core.report);
  }
}

export const reviewingOf = service('reviewing', 'history', (core) => new Reviewing(core));
