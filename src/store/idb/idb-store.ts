import type { MetricsStore, ProjectStore, RemovalStore, ReviewStore, SessionStore, Store } from '../store.js';
import { UnsavedCalls } from '../unsaved-calls.js';
import type { Database } from './database.js';
import { digestAll } from './digests/build.js';
import { readMetrics } from './digests/metrics.js';
import { evidenceStoreOf } from './evidence.js';
import { readerOf } from './idb-reader.js';
import { ignoreField } from './ignored-fields.js';
import { importCalls } from './import-calls.js';
import { knownToolsStoreOf } from './known-tools.js';
import { metaOf } from './records.js';
import { eraseDue, hide, restore } from './removal/deletions.js';
import { prune } from './removal/pruning.js';
import { importReview, moveFlagged, restoreRating, review } from './reviews.js';
import { allSessions, closeAbandoned, saveSession } from './sessions.js';
import { syncStoreOf } from './sync/idb-sync.js';
import { allArchived, recordOf } from './whole-records.js';

const sessionStoreOf = (db: Database, unsaved: UnsavedCalls): SessionStore => ({
  sessions: () => db.read(allSessions),
  saveSession: (update) =>
    db.write(async (ledger) => {
      await saveSession(ledger, update);
      const [only, other] = update.calls;
      if (only && !other)
        Object.assign(ledger.change, { onlyCall: only.call, isNew: update.newIds?.has(only.call.id) });
    }),
  saveOnPageHide(update) {
    if (!db.isInMemory) unsaved.write(update);
  },
  recoverUnsaved: () =>
    db.exclusively('recovery', async () => {
      if (!db.isInMemory) await unsaved.recover((update) => db.write((ledger) => saveSession(ledger, update)));
    }),
  closeAbandoned: (sessionId, endedAt) => db.write((ledger) => closeAbandoned(ledger, sessionId, endedAt)),
  importCalls: (calls, replace = false) => db.write((ledger) => importCalls(ledger, calls, replace)),
});

const reviewStoreOf = (db: Database): ReviewStore => ({
  archived: () => db.read(allArchived),
  rate: (id, rating, comment) =>
    db.write(async (ledger) => {
      await review(ledger, id, { rating, comment });
      return recordOf(ledger.tx, id);
    }),
  restoreRating: (earlier) => db.write((ledger) => restoreRating(ledger, earlier)),
  comment: (id, comment) => db.write((ledger) => review(ledger, id, { comment })),
  importReview: (id, given) => db.write((ledger) => importReview(ledger, id, given)),
  moveFlagged: (id, beforeId) => db.write((ledger) => moveFlagged(ledger, id, beforeId)),
  ignoreField: (edit) => db.write((ledger) => ignoreField(ledger, edit)),
});

const removalStoreOf = (db: Database, unsaved: UnsavedCalls): RemovalStore => ({
  hide: (ids, eraseAt) => db.write((ledger) => hide(ledger, ids, eraseAt)),
  restore: (ids) => db.write((ledger) => restore(ledger, ids)),
  eraseDue: (now) => db.write((ledger) => eraseDue(ledger, now)),
  prune: (limits) => prune(db, limits),
  erase: () => db.erase(() => unsaved.discard()),
});

const metricsStoreOf = (db: Database): MetricsStore => ({
  metrics: (filter) => readMetrics(db, filter),
  buildDigests: (minCalls) => digestAll(db, minCalls),
});

const projectStoreOf = (db: Database): ProjectStore => ({
  folderLink: () => db.read((tx) => metaOf(tx, 'project')),
  setFolderLink: (folder, isAnotherFolder) =>
    db.write(async (ledger) => {
      await ledger.putMeta('project', folder);
      if (isAnotherFolder) await ledger.putMeta('synced', undefined);
    }),
  sync: syncStoreOf(db),
  trafficPositions: () => db.read((tx) => metaOf(tx, 'traffic')),
  saveTraffic: (update, positions) =>
    db.write(async (ledger) => {
      await saveSession(ledger, update);
      await ledger.putMeta('traffic', positions);
    }),
});

export function storeOf(db: Database): Store {
  const unsaved = new UnsavedCalls(db.name);
  return {
    ...readerOf(db),
    ...sessionStoreOf(db, unsaved),
    ...reviewStoreOf(db),
    ...evidenceStoreOf(db),
    ...removalStoreOf(db, unsaved),
    ...metricsStoreOf(db),
    ...projectStoreOf(db),
    knownTools: knownToolsStoreOf(db),
    hasLocks: () => db.hasLocks,
    lock: (name, job) => db.lock(name, job),
    exclusively: (name, job) => db.exclusively(name, job),
  };
}
