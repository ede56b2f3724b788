import type { CallFilter } from '../../model/calls/call-filter.js';
import type { Measure } from '../../model/calls/measure.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { CallWithBody, InspectorRecord, Rating, Review, StoredDefinition } from '../../model/types.js';
import type { TrafficPositions } from '../../project/traffic/reader.js';
import type { KnownToolsStore } from '../known-tools.js';
import { PartingNotes } from '../parting-notes.js';
import type { Binding, CallToImport, Pruned, Retention, SessionDetails, SessionUpdate, Store } from '../store.js';
import { IdbReader } from './idb-reader.js';
import type { Ledger } from './ledger.js';
import { isPresent, metaOf } from './records.js';
import { isDue, limitsOf } from './removal/retention.js';
import { closeAbandoned } from './sessions.js';
import type { IgnoreEdit } from '../../model/compare/ignored.js';
import type { SyncStore } from '../sync/sync-store.js';
import { eraseDue } from './removal/due-deletions.js';

/** Fewer calls are read quickly enough as they are. */
const WORTH_DIGESTING = 2000;

async function putCalls(ledger: Ledger, calls: CallWithBody[], newIds?: ReadonlySet<string>): Promise<void> {
  await Promise.all(calls.map((entry) => (newIds?.has(entry.call.id) ? ledger.addCall(entry) : ledger.putCall(entry))));
  const rerun = new Set(calls.filter(({ call }) => hasEnded(call)).map(({ call }) => call.rerunOf));
  await Promise.all([...rerun].filter(isPresent).map((id) => ledger.boundReruns(id)));
}

export class IdbStore extends IdbReader implements Store {
  private readonly notes = new PartingNotes(this.db.name);

  saveSession({ session, calls, definitions, newIds }: SessionUpdate): Promise<void> {
    return this.db.write(async (ledger) => {
      if (definitions) ledger.offer(definitions);
      await ledger.putSession(session);
      await putCalls(ledger, calls, newIds);
      if (calls.length === 1) ledger.change.onlyCall = calls[0]?.call;
    });
  }

  saveOnParting(update: SessionUpdate): void {
    if (!this.db.isInMemory) this.notes.leave(update);
  }

  collectParted(): Promise<void> {
    return this.exclusively('parting', async () => {
      if (!this.db.isInMemory) await this.notes.collect((update) => this.saveSession(update));
    });
  }

  closeAbandoned(sessionId: string, endedAt?: number): Promise<void> {
    return this.db.write((ledger) => closeAbandoned(ledger, sessionId, endedAt));
  }

  async importCalls(calls: CallToImport[], replace = false): Promise<number> {
    const { importCalls } = await import('./import-calls.js');
    const reviewing = calls.some(({ review }) => review) ? await this.reviewing : undefined;
    return this.db.write((ledger) => importCalls(ledger, calls, replace, reviewing?.importReview));
  }

  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    const { recordOf, review } = await this.reviewing;
    return this.db.write(async (ledger) => {
      await review(ledger, id, { rating, comment });
      return recordOf(ledger.tx, id);
    });
  }

  async restoreRating(earlier: Review): Promise<void> {
    const { restoreRating } = await this.reviewing;
    return this.db.write((ledger) => restoreRating(ledger, earlier));
  }

  async comment(id: string, comment: string): Promise<void> {
    const { review } = await this.reviewing;
    return this.db.write((ledger) => review(ledger, id, { comment }));
  }

  async moveFlagged(id: string, beforeId: string | undefined): Promise<void> {
    const { moveFlagged } = await this.reviewing;
    return this.db.write((ledger) => moveFlagged(ledger, id, beforeId));
  }

  async ignoreField(edit: IgnoreEdit): Promise<void> {
    const { ignoreField } = await import('./ignored-fields.js');
    return this.db.write((ledger) => ignoreField(ledger, edit));
  }

  async hide(ids: string[], eraseAt: number): Promise<void> {
    const { hide } = await this.reviewing;
    return this.db.write((ledger) => hide(ledger, ids, eraseAt));
  }

  async restore(ids: string[]): Promise<void> {
    const { restore } = await this.reviewing;
    return this.db.write((ledger) => restore(ledger, ids));
  }

  eraseDue(now: number): Promise<number | undefined> {
    return this.db.write((ledger) => eraseDue(ledger, now));
  }

  async measures(filter: CallFilter): Promise<Measure[]> {
    return (await import('./digests/measures.js')).measures(this.db, filter);
  }

  async digest(): Promise<void> {
    const totals = await this.db.read((tx) => metaOf(tx, 'unrated'));
    if (!totals || totals.calls < WORTH_DIGESTING) return;
    const { digestAll } = await import('./digests/build.js');
    return this.exclusively('digests', () => digestAll(this.db));
  }

  async prune(given: Partial<Retention>): Promise<Pruned> {
    if (!(await this.db.read((tx) => isDue(tx, given)))) return { calls: 0, sessions: 0 };
    const limits = await limitsOf(this.db, given);
    return (await import('./removal/pruning.js')).prune(this.db, limits);
  }

  async knownTools(): Promise<KnownToolsStore> {
    return (await import('./known-tools.js')).knownToolsStoreOf(this.db);
  }

  async erase(): Promise<void> {
    return (await import('./removal/erase.js')).erase(this.db, this.notes);
  }

  binding(): Promise<Binding | undefined> {
    return this.db.read((tx) => metaOf(tx, 'project'));
  }

  bind(binding: Binding, isAnotherFolder = false): Promise<void> {
    return this.db.write(async (ledger) => {
      await ledger.putMeta('project', binding);
      if (isAnotherFolder) await ledger.putMeta('synced', undefined);
    });
  }

  hasDisplaced(): Promise<boolean> {
    return this.db.read(async (tx) =>
      Boolean((await tx.objectStore('displaced').count()) || (await metaOf(tx, 'synced'))?.displacedIgnored?.length),
    );
  }

  async syncStore(): Promise<SyncStore> {
    return (await import('./sync/idb-sync.js')).syncStoreOf(this.db);
  }

  trafficPositions(): Promise<TrafficPositions | undefined> {
    return this.db.read((tx) => metaOf(tx, 'traffic'));
  }

  saveTraffic(
    session: SessionDetails | undefined,
    calls: CallWithBody[],
    positions: TrafficPositions,
    definitions: StoredDefinition[] = [],
  ): Promise<void> {
    return this.db.write(async (ledger) => {
      ledger.offer(new Map(definitions.map((definition) => [definition.hash, definition])));
      if (session) await ledger.putSession(session);
      await putCalls(ledger, calls);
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
