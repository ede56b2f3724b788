import { reviewsOf } from '../call-search.js';
import type { Database } from '../database.js';
import type { Ledger } from '../ledger.js';
import { metaOf } from '../records.js';
import type { OrderRange } from '../schema.js';
import { digestOf } from './metrics.js';
import { callsIn, MIN_DIGEST_CALLS } from './ranges.js';
import { signaturesOf } from './text-search.js';

/** Calls per digest. Other writes wait while one is built, and a change to any of its calls invalidates it. */
const CALLS_PER_DIGEST = 250;

/**
 * Builds a digest for the newest range after `start` that lacks one. Returns the range's end, or undefined if there is
 * none.
 */
async function digestNext(ledger: Ledger, start: number): Promise<number | undefined> {
  const { tx } = ledger;
  const taken = await tx.objectStore('digests').getAllKeys();
  let after = start;
  for (const [begin, end] of [...taken, [Infinity, Infinity] as OrderRange]) {
    const calls = await callsIn(tx, [after, begin], CALLS_PER_DIGEST);
    const [first, last] = [calls[0], calls.at(-1)];
    if (first && last && calls.length >= MIN_DIGEST_CALLS) {
      // Adjacent ranges leave no gap to read. The newest one starts at its first call, so that new calls fall outside it.
      const joinsNext = calls.length < CALLS_PER_DIGEST && begin < Infinity;
      const range: OrderRange = [after > -Infinity ? after : first.order - 1, joinsNext ? begin : last.order];
      const reviews = await reviewsOf(tx, calls);
      await ledger.putDigest(digestOf(range, calls, reviews), await signaturesOf(tx, range, calls, reviews));
      return range[1];
    }
    after = Math.max(after, end);
  }
  return undefined;
}

/** Uses one transaction for each digest, so that no other write waits long. */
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
