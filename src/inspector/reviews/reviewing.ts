import type { Signal } from '../../util/signals.js';
import type { Call, CallWithBody, InspectorRecord, Rating } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import type { Store } from '../../store/store.js';
import type { Core } from '../core.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { telemetryOf } from '../core-services.js';
import { service } from '../service.js';
import { type Undoable, undoableOf } from '../history/undoable.js';

export const UNDO_MS = 6000;

/** What the user does with records: read, rate, comment, rank and delete. */
export class Reviewing {
  private readonly undoable: Signal<Undoable[]>;
  private askedToPersist = false;

  constructor(private readonly core: Core) {
    this.undoable = undoableOf(core);
  }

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
    telemetryOf(this.core).reviewed({ id, rating, comment: record.comment });
    if (rating) this.askToPersist();
    return record;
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
    const deletion: Undoable = { ids, until: Date.now() + UNDO_MS, origin, undo: () => this.undo(deletion) };
    await this.core.store.hide(ids, deletion.until);
    activeCallsOf(this.core).forget(ids);
    this.undoable.value = [...this.undoable.value, deletion];
    setTimeout(() => this.expire(deletion), deletion.until - Date.now());
    return deletion;
  }

  async undo(deletion: Undoable): Promise<void> {
    this.expire(deletion);
    await this.core.store.restore(deletion.ids);
  }

  private get writer(): Pick<Store, 'rate' | 'comment' | 'moveFlagged'> {
    return this.core.source ?? this.core.store;
  }

  private expire(deletion: Undoable): void {
    this.undoable.value = this.undoable.value.filter((other) => other !== deletion);
  }

  /** Without this a browser that is short of space may evict the store. */
  private askToPersist(): void {
    if (this.askedToPersist || this.core.limitation.value || this.core.isInMemory) return;
    this.askedToPersist = true;
    if ('storage' in navigator) navigator.storage.persist().catch(this.core.report);
  }
}

export const reviewingOf = service('reviewing', (core) => new Reviewing(core));
