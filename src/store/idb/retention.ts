import { recordIdOf } from '../../model/calls/call.js';
import type { Call } from '../../model/types.js';
import { DEFAULT_RETENTION, type Retention } from '../store.js';
import type { Database } from './database.js';
import type { Ledger } from './ledger.js';
import { callsOfRecord, metaOf, startingWith } from './records.js';
import type { Reading, UnratedTotals } from './schema.js';
import { allSessions } from './sessions.js';

const KEYS = Object.keys(DEFAULT_RETENTION) as (keyof Retention)[];

const storedLimits = (tx: Reading): Promise<Partial<Retention> | undefined> => metaOf(tx, 'retention');
const storedTotals = (tx: Reading): Promise<UnratedTotals | undefined> => metaOf(tx, 'unrated');

const changedKeys = (given: Partial<Retention>, stored?: Partial<Retention>): (keyof Retention)[] =>
  KEYS.filter((key) => given[key] !== undefined && given[key] !== stored?.[key]);

const exceeds = (totals: UnratedTotals | undefined, limits: Retention): boolean =>
  totals !== undefined && (totals.calls > limits.maxUnratedCalls || totals.size > limits.maxUnratedBytes);

/** Whether there are limits to store or to apply. It is asked after every call, and the answer is nearly always no. */
async function isDue(tx: Reading, given: Partial<Retention>): Promise<boolean> {
  const [stored, totals, sessionCount] = await Promise.all([
    storedLimits(tx),
    storedTotals(tx),
    tx.objectStore('sessions').count(),
  ]);
  const limits = { ...DEFAULT_RETENTION, ...stored };
  return changedKeys(given, stored).length > 0 || sessionCount > limits.maxSessions || exceeds(totals, limits);
}

/** Limits that a page set are kept in the store, so that a page which sets none does not prune to the defaults. */
async function limitsOf(db: Database, given: Partial<Retention>): Promise<Retention> {
  const stored = await db.read(storedLimits);
  const changed = changedKeys(given, stored);
  const chosen = { ...stored, ...Object.fromEntries(changed.map((key) => [key, given[key]])) };
  if (changed.length) await db.write((ledger) => ledger.putMeta('retention', chosen));
  return { ...DEFAULT_RETENTION, ...chosen };
}

/** Calls per transaction, so that pruning never holds up a new call for long. */
const BATCH = 200;

/** Erases a call's record, unless the user rated or commented it, or one of its calls is in a spared session. */
async function pruneRecord(ledger: Ledger, call: Call, spared: Set<string | undefined>): Promise<void> {
  if (spared.has(call.sessionId)) return;
  const id = recordIdOf(call);
  const [review, calls] = await Promise.all([ledger.tx.objectStore('reviews').get(id), callsOfRecord(ledger.tx, id)]);
  if (!review?.rating && !review?.comment && !calls.some(({ sessionId }) => spared.has(sessionId)))
    await ledger.erase(id);
}

async function pruneSession(db: Database, id: string, kept: Set<string | undefined>): Promise<void> {
  let range: IDBKeyRange | undefined = startingWith(id);
  while (range) {
    range = await db.write(async (ledger): Promise<IDBKeyRange | undefined> => {
      const calls = await ledger.tx.objectStore('calls').index('session').getAll(range, BATCH);
      for (const call of calls) await pruneRecord(ledger, call, kept);
      const last = calls[BATCH - 1];
      if (last) return IDBKeyRange.bound([id, last.order, last.id], [id, []], true);
      await ledger.removeSession(id);
      return undefined;
    });
  }
}

async function pruneOldest(db: Database, limits: Retention, active: Set<string>): Promise<void> {
  let range: IDBKeyRange | null | undefined = null;
  while (range !== undefined) {
    range = await db.write(async (ledger): Promise<IDBKeyRange | undefined> => {
      const totals = await ledger.unratedTotals();
      let cursor = await ledger.tx.objectStore('calls').index('order').openCursor(range, 'prev');
      for (let seen = 0; cursor && exceeds(totals, limits); cursor = await cursor.continue()) {
        if (++seen > BATCH) return IDBKeyRange.upperBound(cursor.key);
        await pruneRecord(ledger, cursor.value, active);
      }
      return undefined;
    });
  }
}

/** Brings the store within its limits, oldest first. Active sessions and reviewed records stay. */
async function applyRetention(db: Database, limits: Retention): Promise<void> {
  const sessions = await db.read(allSessions);
  const active = sessions.filter(({ endedAt }) => endedAt === null);
  const kept = new Set([...sessions.slice(0, limits.maxSessions), ...active].map(({ id }) => id));
  for (const { id } of sessions) if (!kept.has(id)) await pruneSession(db, id, kept);

  if (!exceeds(await db.read(storedTotals), limits)) return;
  // When active sessions hold every unrated call there is nothing to take, and no need to walk them.
  const activeCalls = active.reduce((sum, { calls }) => sum + calls, 0);
  if ((await db.read((tx) => tx.objectStore('calls').count())) <= activeCalls) return;
  await pruneOldest(db, limits, new Set(active.map(({ id }) => id)));
}

export async function prune(db: Database, given: Partial<Retention>): Promise<void> {
  if (!(await db.read((tx) => isDue(tx, given)))) return;
  await db.exclusively('retention', async () => applyRetention(db, await limitsOf(db, given)));
}
