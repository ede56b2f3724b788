import type { Ledger } from '../ledger.js';
import { callsOfRecord } from '../records.js';

/** The `eraseAt` of a record that a marker in the records file hides. It is never erased. */
export const WHILE_MARKED = Infinity;

export async function touchRecord(ledger: Ledger, id: string): Promise<void> {
  for (const call of await callsOfRecord(ledger.tx, id)) ledger.touch(call);
}

/** Only a record with a review can be in the records file. */
async function changePresence(ledger: Ledger, id: string): Promise<void> {
  const [isReviewed] = await Promise.all([ledger.tx.objectStore('reviews').getKey(id), touchRecord(ledger, id)]);
  if (isReviewed) await ledger.markUnsent(id, 'presence');
}

export async function hide(ledger: Ledger, ids: string[], eraseAt: number): Promise<void> {
  const deletions = ledger.tx.objectStore('deletions');
  await Promise.all(
    ids.map(async (id) => {
      if (await deletions.get(id)) return;
      await Promise.all([ledger.putDeletion({ id, deletedAt: Date.now(), eraseAt }), changePresence(ledger, id)]);
    }),
  );
}

export async function restore(ledger: Ledger, ids: string[]): Promise<void> {
  const deletions = ledger.tx.objectStore('deletions');
  await Promise.all(
    ids.map(async (id) => {
      const deletion = await deletions.get(id);
      if (deletion && !deletion.eraseAt) throw new Error('It is too late to undo: the records are erased.');
      await Promise.all([ledger.removeDeletion(id), changePresence(ledger, id)]);
    }),
  );
}

async function erasePermanently(ledger: Ledger, id: string, deletedAt: number): Promise<void> {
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
  await Promise.all(due.map(({ id, deletedAt }) => erasePermanently(ledger, id, deletedAt)));
  return pending[due.length]?.eraseAt;
}
