import type { Displaced, DisplacedRecord } from '../../../model/records/displaced.js';
import { editReview } from '../../../model/records/review.js';
import { touchRecord, WHILE_MARKED } from '../removal/deletions.js';
import { ignoreField } from '../ignored-fields.js';
import type { Ledger } from '../ledger.js';
import { callsOfRecord, isPresent, metaOf } from '../records.js';
import type { ReadTransaction } from '../schema.js';
import type { DisplacedRow } from './rows.js';

async function describe(tx: ReadTransaction, row: DisplacedRow): Promise<DisplacedRecord | undefined> {
  const { id } = row;
  const [first, review, deletion] = await Promise.all([
    tx.objectStore('calls').get(id),
    tx.objectStore('reviews').get(id),
    tx.objectStore('deletions').get(id),
  ]);
  if (!first || (deletion && deletion.eraseAt !== WHILE_MARKED)) return undefined;
  const others = { hidden: deletion, rank: row.rank, rerun: row.runId, content: row.calls };
  return {
    id,
    toolName: first.toolName,
    inputPreview: first.inputPreview,
    rating: row.rating?.value,
    // A comment leaves the file with its record.
    comment: row.comment?.value ?? (review?.rating ? undefined : review?.comment || undefined),
    others: (Object.keys(others) as DisplacedRecord['others']).filter((key) => others[key]),
  };
}

export async function listDisplaced(tx: ReadTransaction): Promise<Displaced> {
  const [rows, synced] = await Promise.all([tx.objectStore('displaced').getAll(), metaOf(tx, 'synced')]);
  const records = await Promise.all(rows.map((row) => describe(tx, row)));
  return { records: records.filter(isPresent), ignored: synced?.displacedIgnored ?? [] };
}

export async function writeBackRecord(ledger: Ledger, row: DisplacedRow): Promise<void> {
  const { tx } = ledger;
  const { id, rating, comment, rank } = row;
  const [deletion, old] = await Promise.all([tx.objectStore('deletions').get(id), tx.objectStore('reviews').get(id)]);
  if (deletion && deletion.eraseAt !== WHILE_MARKED) return;
  if (deletion)
    await Promise.all([ledger.removeDeletion(id), ledger.markUnsent(id, 'presence'), touchRecord(ledger, id)]);
  for (const entry of row.calls ?? []) {
    const edited = await tx.objectStore('calls').get(entry.call.id);
    if (edited) await ledger.replaceCall(edited, entry);
  }
  if (row.runId) {
    for (const call of await callsOfRecord(tx, id)) if (call.setAside) await ledger.setAside(call, false);
    await ledger.markUnsent(id, 'answer');
  }
  if (old) {
    const edited = editReview(old, { rating: rating?.value, comment: comment?.value, rank: rank?.value }, Date.now());
    await ledger.putReview(old, rating ? { ...edited, judgedId: rating.judgedId } : edited);
  }
  await ledger.putDisplaced({ id });
}

/** Removes and returns the displaced ignored fields, which the user has restored or discarded. */
async function takeIgnored(ledger: Ledger): Promise<Displaced['ignored']> {
  const synced = await metaOf(ledger.tx, 'synced');
  if (synced) await ledger.putMeta('synced', { ...synced, displacedIgnored: [] });
  ledger.change.displaced = true;
  return synced?.displacedIgnored ?? [];
}

export async function writeBack(ledger: Ledger, id?: string): Promise<void> {
  const rows = await ledger.tx.objectStore('displaced').getAll(id);
  await Promise.all(rows.map((row) => writeBackRecord(ledger, row)));
  if (id === undefined) for (const edit of await takeIgnored(ledger)) await ignoreField(ledger, edit);
}

export async function discardDisplaced(ledger: Ledger): Promise<void> {
  const ids = await ledger.tx.objectStore('displaced').getAllKeys();
  await Promise.all([...ids.map((id) => ledger.putDisplaced({ id })), takeIgnored(ledger)]);
}
