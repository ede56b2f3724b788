import { Watched } from '../../util/emitter.js';
import type { Call, CallWithBody, InspectorRecord, Rating } from '../../model/types.js';
import { hide, restore } from '../../store/idb/deletions.js';
import { recordOf, withBody } from '../../store/idb/records.js';
import { moveFlagged, review } from '../../store/idb/reviews.js';
import type { Core } from '../core.js';
import type { ActiveCalls } from '../calls/active-calls.js';

export const UNDO_MS = 6000;

export interface Undoable {
  ids: string[];
  until: number;
  /** Where the user asked for it. */
  origin?: object;
}

/** What the user does with records: read, rate, comment, rank and delete. */
export class Reviewing {
  /** This tab's deletions that can still be undone. */
  readonly undoable = new Watched<Undoable[]>([]);
  private askedToPersist = false;

  constructor(
    private readonly core: Core,
    private readonly calls: ActiveCalls,
  ) {}

  load(call: Call): Promise<CallWithBody> {
    return this.core.db.read((tx) => withBody(tx, call));
  }

  /** The record, with `run` in place of its latest call if one is given. */
  record(id: string, run?: Call): Promise<InspectorRecord> {
    return this.core.db.read((tx) => recordOf(tx, id, run));
  }

  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    if (rating !== 'good' && rating !== 'bad' && rating !== null) {
      throw new TypeError(`A rating is "good", "bad" or null, not ${JSON.stringify(rating)}.`);
    }
    if (comment !== undefined && typeof comment !== 'string') throw new TypeError('A comment must be a string.');
    const record = await this.core.db.write(async (ledger) => {
      await review(ledger, id, { rating, comment });
      return recordOf(ledger.tx, id);
    });
    if (rating) this.askToPersist();
    return record;
  }

  comment(id: string, comment: string): Promise<void> {
    return this.core.db.write((ledger) => review(ledger, id, { comment }));
  }

  /** Moves a flagged record in front of another, or to the end. */
  move(id: string, beforeId: string | undefined): Promise<void> {
    return this.core.db.write((ledger) => moveFlagged(ledger, id, beforeId));
  }

  async delete(ids: string[], origin?: object): Promise<Undoable> {
    const deletion = { ids, until: Date.now() + UNDO_MS, origin };
    await this.core.db.write((ledger) => hide(ledger, ids, deletion.until));
    this.calls.forget(ids);
    this.undoable.value = [...this.undoable.value, deletion];
    setTimeout(() => this.expire(deletion), deletion.until - Date.now());
    return deletion;
  }

  async undo(deletion: Undoable): Promise<void> {
    this.expire(deletion);
    await this.core.db.write((ledger) => restore(ledger, deletion.ids));
  }

  private expire(deletion: Undoable): void {
    this.undoable.value = this.undoable.value.filter((other) => other !== deletion);
  }

  /** Without this a browser that is short of space may evict the store. */
  private askToPersist(): void {
    if (this.askedToPersist || this.core.limitation.value) return;
    this.askedToPersist = true;
    if ('storage' in navigator) navigator.storage.persist().catch(this.core.report);
  }
}
