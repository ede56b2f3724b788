import { recordIdOf } from '../../../model/calls/call.js';
import type { Call, Session } from '../../../model/types.js';
import { DEFAULT_RETENTION, type Pruned, type Retention } from '../../store.js';
import type { Database } from '../database.js';
import type { Ledger } from '../ledger.js';
import { callsOfRecord, exceeds, metaOf, startingWith } from '../records.js';

import { allSessions } from '../sessions.js';

/** Calls per transaction, so that pruning never holds up a new call for long. */
const BATCH = 200;
const LIMITS = Object.keys(DEFAULT_RETENTION) as (keyof Retention)[];

/**
 * Erases a call's record, unless it is reviewed or displaced, or has a call in a spared session. Returns how many
 * calls it had.
 */
async function pruneRecord(ledger: Ledger, call: Call, spared: Set<string | undefined>): Promise<number> {
  if (spared.has(call.sessionId)) return 0;
  const id = recordIdOf(call);
  const [review, calls] = await Promise.all([ledger.tx.objectStore('reviews').get(id), callsOfRecord(ledger.tx, id)]);
  if (review?.rating || review?.comment || calls.some(({ sessionId }) => spared.has(sessionId))) return 0;
  if (review && (await ledger.tx.objectStore('displaced').getKey(id))) return 0;
  await ledger.erase(id);
  return calls.length;
}

async function pruneSession(db: Database, id: string, kept: Set<string | undefined>): Promise<number> {
  let pruned = 0;
  let range: IDBKeyRange | undefined = startingWith(id);
  while (range) {
    range = await db.write(async (ledger): Promise<IDBKeyRange | undefined> => {
      const calls = await ledger.tx.objectStore('calls').index('session').getAll(range, BATCH);
      for (const call of calls) pruned += await pruneRecord(ledger, call, kept);
      const last = calls[BATCH - 1];
      if (last) return IDBKeyRange.bound([id, last.order, last.id], [id, []], true);
      await ledger.removeSession(id);
      return undefined;
    });
  }
  return pruned;
}

async function pruneOldest(db: Database, limits: Retention, active: Session[]): Promise<number> {
  if (!exceeds(await db.read((tx) => metaOf(tx, 'unrated')), limits)) return 0;
  // If every call belongs to an active session, nothing can be pruned, so the scan is skipped.
  const activeCalls = active.reduce((sum, { calls }) => sum + calls, 0);
  if ((await db.read((tx) => tx.objectStore('calls').count())) <= activeCalls) return 0;

  const spared = new Set(active.map(({ id }) => id));
  let pruned = 0;
  let range: IDBKeyRange | null | undefined = null;
  while (range !== undefined) {
    range = await db.write(async (ledger): Promise<IDBKeyRange | undefined> => {
      const totals = await ledger.unratedTotals();
      const byOrder = ledger.tx.objectStore('calls').index('order');
      for (let seen = 0, rest = range; exceeds(totals, limits); seen++) {
        // A new cursor each time: WebKit's skips rows once the one under it is deleted.
        const cursor = await byOrder.openCursor(rest, 'prev');
        if (!cursor) break;
        if (seen === BATCH) return IDBKeyRange.upperBound(cursor.key);
        rest = IDBKeyRange.upperBound(cursor.key, true);
        pruned += await pruneRecord(ledger, cursor.value, spared);
      }
      return undefined;
    });
  }
  return pruned;
}

/** Brings the store within its limits, oldest first. Active sessions and reviewed records stay. */
export async function prune(db: Database, given: Partial<Retention>): Promise<Pruned> {
  const [stored, totals, sessionCount] = await db.read((tx) =>
    Promise.all([metaOf(tx, 'retention'), metaOf(tx, 'unrated'), tx.objectStore('sessions').count()]),
  );
  const changed = LIMITS.filter((key) => given[key] !== undefined && given[key] !== stored?.[key]);
  const chosen = { ...stored, ...Object.fromEntries(changed.map((key) => [key, given[key]])) };
  // Stored, so that a page which sets no limits does not prune to the defaults.
  if (changed.length) await db.write((ledger) => ledger.putMeta('retention', chosen));
  const limits = { ...DEFAULT_RETENTION, ...chosen };
  const pruned = { calls: 0, sessions: 0 };

  if (sessionCount <= limits.maxSessions && !exceeds(totals, limits)) return pruned;
  const sessions = await db.read(allSessions);
  const active = sessions.filter(({ endedAt }) => endedAt === null);
  // Sessions with calls are kept before empty ones.
  const byPriority = [...sessions].sort((a, b) => Math.sign(b.calls) - Math.sign(a.calls));
  const kept = new Set([...byPriority.slice(0, limits.maxSessions), ...active].map(({ id }) => id));
  for (const { id } of sessions.filter((session) => !kept.has(session.id))) {
    pruned.calls += await pruneSession(db, id, kept);
    pruned.sessions++;
  }
  pruned.calls += await pruneOldest(db, limits, active);
  return pruned;
}
