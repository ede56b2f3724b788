import type { Ledger } from '../ledger.js';
import { callsOfRecord } from '../records.js';

export async function announce(ledger: Ledger, id: string): Promise<void> {
  for (const call of await callsOfRecord(ledger.tx, id)) ledger.touch(call);
}

/** Only a record with a review can be in the records file. */
async function changePresence(ledger: Ledger, id: string): Promise<void> {
  const [isReviewed] = await Promise.all([ledger.tx.objectStore('reviews').getKey(id), announce(ledger, id)]);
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
