import type { Ledger } from './ledger.js';
import { callsOfRecord } from './records.js';

async function announce(ledger: Ledger, id: string): Promise<void> {
  const [calls, review] = await Promise.all([callsOfRecord(ledger.tx, id), ledger.tx.objectStore('reviews').get(id)]);
  for (const call of calls) ledger.touch(call, review);
}

export async function hide(ledger: Ledger, ids: string[], eraseAt: number): Promise<void> {
  const deletions = ledger.tx.objectStore('deletions');
  await Promise.all(
    ids.map(async (id) => {
      if (await deletions.get(id)) return;
      await Promise.all([ledger.putDeletion({ id, deletedAt: Date.now(), eraseAt }), announce(ledger, id)]);
    }),
  );
}

export async function restore(ledger: Ledger, ids: string[]): Promise<void> {
  const deletions = ledger.tx.objectStore('deletions');
  await Promise.all(
    ids.map(async (id) => {
      const deletion = await deletions.get(id);
      if (deletion && !deletion.eraseAt) throw new Error('It is too late to undo: the records are erased.');
      await Promise.all([ledger.removeDeletion(id), announce(ledger, id)]);
    }),
  );
}

export async function eraseForGood(ledger: Ledger, id: string, deletedAt: number, inFile = false): Promise<void> {
  const review = await ledger.tx.objectStore('reviews').get(id);
  const shared = inFile || Boolean(review?.changedAt.rating);
  await ledger.erase(id);
  await ledger.putDeletion(shared ? { id, deletedAt, shared: 1 } : { id, deletedAt });
  if (shared) ledger.change.rated = true;
}

export async function eraseDue(ledger: Ledger, now: number): Promise<number | undefined> {
  const pending = await ledger.tx.objectStore('deletions').index('eraseAt').getAll();
  const due = pending.filter(({ eraseAt = 0 }) => eraseAt <= now);
  await Promise.all(due.map(({ id, deletedAt }) => eraseForGood(ledger, id, deletedAt)));
  return pending[due.length]?.eraseAt;
}
