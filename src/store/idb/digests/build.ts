import { reviewsOf } from '../call-search.js';
import type { Database } from '../database.js';
import type { Ledger } from '../ledger.js';
import { metaOf } from '../records.js';
import type { Stretch } from '../schema.js';
import { digestOf } from './measures.js';
import { callsIn, MIN_STRETCH } from './stretches.js';
import { signaturesOf } from './text-search.js';

/** Calls to a stretch. A write waits while one is digested, and a change to a call undoes one. */
const STRETCH = 250;

/** Digests the newest stretch after `start` that lacks a digest. Gives its end, or nothing if none does. */
async function digestNext(ledger: Ledger, start: number): Promise<number | undefined> {
  const { tx } = ledger;
  const taken = await tx.objectStore('digests').getAllKeys();
  let after = start;
  for (const [begin, end] of [...taken, [Infinity, Infinity] as Stretch]) {
    const calls = await callsIn(tx, [after, begin], STRETCH);
    const [first, last] = [calls[0], calls.at(-1)];
    if (first && last && calls.length >= MIN_STRETCH) {
      // Stretches that touch leave no gap to look into. The newest stays clear of the calls that are yet to come.
      const joinsNext = calls.length < STRETCH && begin < Infinity;
      const stretch: Stretch = [after > -Infinity ? after : first.order - 1, joinsNext ? begin : last.order];
      const reviews = await reviewsOf(tx, calls);
      await ledger.putDigest(digestOf(stretch, calls, reviews), await signaturesOf(tx, stretch, calls, reviews));
      return stretch[1];
    }
    after = Math.max(after, end);
  }
  return undefined;
}

/** A transaction for each stretch, so that no other write waits long. */
export async function digestAll(db: Database, minCalls: number): Promise<void> {
  const totals = await db.read((tx) => metaOf(tx, 'unrated'));
  if (!totals || totals.calls < minCalls) return;
  await db.lock('digests', async () => {
    for (let after: number | undefined = -Infinity; after !== undefined;) {
      const start: number = after;
      after = await db.write((ledger) => digestNext(ledger, start));
    }
  });
}
