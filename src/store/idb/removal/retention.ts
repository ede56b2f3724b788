import { DEFAULT_RETENTION, type Retention } from '../../store.js';
import type { Database } from '../database.js';
import { metaOf } from '../records.js';
import type { Reading, UnratedTotals } from '../schema.js';

const KEYS = Object.keys(DEFAULT_RETENTION) as (keyof Retention)[];

const storedLimits = (tx: Reading): Promise<Partial<Retention> | undefined> => metaOf(tx, 'retention');
export const storedTotals = (tx: Reading): Promise<UnratedTotals | undefined> => metaOf(tx, 'unrated');

const changedKeys = (given: Partial<Retention>, stored?: Partial<Retention>): (keyof Retention)[] =>
  KEYS.filter((key) => given[key] !== undefined && given[key] !== stored?.[key]);

export const exceeds = (totals: UnratedTotals | undefined, limits: Retention): boolean =>
  totals !== undefined && (totals.calls > limits.maxUnratedCalls || totals.size > limits.maxUnratedBytes);

/** Whether there are limits to store or to apply. It is asked after every call, and the answer is nearly always no. */
export async function isDue(tx: Reading, given: Partial<Retention>): Promise<boolean> {
  const [stored, totals, sessionCount] = await Promise.all([
    storedLimits(tx),
    storedTotals(tx),
    tx.objectStore('sessions').count(),
  ]);
  const limits = { ...DEFAULT_RETENTION, ...stored };
  return changedKeys(given, stored).length > 0 || sessionCount > limits.maxSessions || exceeds(totals, limits);
}

/** Limits that a page set are kept in the store, so that a page which sets none does not prune to the defaults. */
export async function limitsOf(db: Database, given: Partial<Retention>): Promise<Retention> {
  const stored = await db.read(storedLimits);
  const changed = changedKeys(given, stored);
  const chosen = { ...stored, ...Object.fromEntries(changed.map((key) => [key, given[key]])) };
  if (changed.length) await db.write((ledger) => ledger.putMeta('retention', chosen));
  return { ...DEFAULT_RETENTION, ...chosen };
}
