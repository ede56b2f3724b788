import type { Ledger } from '../ledger.js';

/** The `eraseAt` of a record that a marker in the records file hides. It is never erased. */
export const WHILE_MARKED = Infinity;

async function eraseForGood(ledger: Ledger, id: string, deletedAt: number): Promise<void> {
  const review = await ledger.tx.objectStore('reviews').get(id);
  const shared = Boolean(review?.changedAt.rating);
  await ledger.erase(id);
  await ledger.putDeletion(shared ? { id, deletedAt, shared: 1 } : { id, deletedAt });
}

export async function eraseDue(ledger: Ledger, now: number): Promise<number | undefined> {
  const pending = await ledger.tx
    .objectStore('deletions')
    .index('eraseAt')
    .getAll(IDBKeyRange.upperBound(WHILE_MARKED, true));
  const due = pending.filter(({ eraseAt = 0 }) => eraseAt <= now);
  await Promise.all(due.map(({ id, deletedAt }) => eraseForGood(ledger, id, deletedAt)));
  return pending[due.length]?.eraseAt;
}
