import type { CallWithBody, InspectorRecord, Rating } from '../../model/types.js';
import type { RecordsFile } from '../../project/records-file/format.js';
import type { TrafficPositions } from '../../project/traffic/reader.js';
import type { Binding, CallToImport, Retention, SessionDetails, Store } from '../store.js';
import { eraseDue, hide, restore } from './deletions.js';
import { IdbReader } from './idb-reader.js';
import { metaOf, recordOf } from './records.js';
import { prune } from './retention.js';
import { moveFlagged, review } from './reviews.js';
import { closeAbandoned } from './sessions.js';

export class IdbStore extends IdbReader implements Store {
  saveSession(session: SessionDetails, calls: CallWithBody[], newIds: Set<string>): Promise<void> {
    return this.db.write(async (ledger) => {
      await ledger.putSession(session);
      await Promise.all(calls.map((call) => (newIds.has(call.call.id) ? ledger.addCall(call) : ledger.putCall(call))));
      if (calls.length === 1) ledger.change.onlyCall = calls[0]?.call;
    });
  }

  closeAbandoned(sessionId: string, endedAt?: number): Promise<void> {
    return this.db.write((ledger) => closeAbandoned(ledger, sessionId, endedAt));
  }

  async importCalls(calls: CallToImport[]): Promise<number> {
    const { importCalls } = await import('./import-calls.js');
    return this.db.write((ledger) => importCalls(ledger, calls));
  }

  rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    return this.db.write(async (ledger) => {
      await review(ledger, id, { rating, comment });
      return recordOf(ledger.tx, id);
    });
  }

  comment(id: string, comment: string): Promise<void> {
    return this.db.write((ledger) => review(ledger, id, { comment }));
  }

  moveFlagged(id: string, beforeId: string | undefined): Promise<void> {
    return this.db.write((ledger) => moveFlagged(ledger, id, beforeId));
  }

  hide(ids: string[], eraseAt: number): Promise<void> {
    return this.db.write((ledger) => hide(ledger, ids, eraseAt));
  }

  restore(ids: string[]): Promise<void> {
    return this.db.write((ledger) => restore(ledger, ids));
  }

  eraseDue(now: number): Promise<number | undefined> {
    return this.db.write((ledger) => eraseDue(ledger, now));
  }

  prune(limits: Partial<Retention>): Promise<void> {
    return prune(this.db, limits);
  }

  binding(): Promise<Binding | undefined> {
    return this.db.read((tx) => metaOf(tx, 'project'));
  }

  bind(binding: Binding): Promise<void> {
    return this.db.write((ledger) => ledger.putMeta('project', binding));
  }

  async absorbFile(file: RecordsFile): Promise<void> {
    const { absorbFile } = await import('./file-merge.js');
    return this.db.write((ledger) => absorbFile(ledger, file));
  }

  async mergedFile(file: RecordsFile): Promise<RecordsFile> {
    const { mergedFile } = await import('./file-merge.js');
    return this.db.read((tx) => mergedFile(tx, file));
  }

  trafficPositions(): Promise<TrafficPositions | undefined> {
    return this.db.read((tx) => metaOf(tx, 'traffic'));
  }

  saveTraffic(session: SessionDetails | undefined, calls: CallWithBody[], positions: TrafficPositions): Promise<void> {
    return this.db.write(async (ledger) => {
      if (session) await ledger.putSession(session);
      await Promise.all(calls.map((call) => ledger.putCall(call)));
      await ledger.putMeta('traffic', positions);
    });
  }

  get hasLocks(): boolean {
    return this.db.hasLocks;
  }

  exclusively<T>(purpose: string, job: () => Promise<T>): Promise<T> {
    return this.db.exclusively(purpose, job);
  }
}
