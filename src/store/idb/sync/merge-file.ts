import { hasEnded } from '../../../model/calls/outcome.js';
import { reviewOf } from '../../../model/records/record.js';
import { mergeReview } from '../../../model/records/review.js';
import type { InspectorRecord } from '../../../model/types.js';
import type { RecordsFile } from '../../../project/records-file/format.js';
import { touchRecord, WHILE_MARKED } from '../removal/deletions.js';
import { ignoreField } from '../ignored-fields.js';
import type { Ledger } from '../ledger.js';
import { callsInFile, RecordMerge } from './record-merge.js';

async function mergeRecord(ledger: Ledger, record: InspectorRecord): Promise<void> {
  const { tx } = ledger;
  const { id } = record;
  const [deletion, local] = await Promise.all([tx.objectStore('deletions').get(id), tx.objectStore('reviews').get(id)]);
  if (deletion) return;
  for (const entry of callsInFile(record)) {
    const old = await tx.objectStore('calls').get(entry.call.id);
    const call = entry.body.logs ? { ...entry.call, hasImportedLogs: true } : entry.call;
    if (!old || !hasEnded(old)) await ledger.putCall({ ...entry, call });
  }
  const merged = local ? mergeReview(local, reviewOf(record)) : reviewOf(record);
  if (merged !== local) await ledger.putReview(local, merged);
  if (record.lastRunAt !== null) await ledger.trimReruns(id);
}

/** A deletion marker only hides the record, so that importing the wrong file erases nothing. */
async function mergeMarker(ledger: Ledger, id: string, deletedAt: number): Promise<void> {
  if (await ledger.tx.objectStore('deletions').getKey(id)) return;
  const row = (await ledger.tx.objectStore('synced').get(id)) ?? { id, isInFile: false };
  const merge = await RecordMerge.begin(ledger, row);
  ledger.isUsersChange = false;
  await merge.applyDeletionMarker(deletedAt);
  ledger.isUsersChange = true;
  await merge.save();
  await ledger.putDeletion({ id, deletedAt, eraseAt: WHILE_MARKED, shared: 1 });
  await Promise.all([ledger.markUnsent(id, 'presence'), touchRecord(ledger, id)]);
}

export async function mergeFile(ledger: Ledger, file: RecordsFile): Promise<void> {
  for (const [id, deletedAt] of file.deleted) await mergeMarker(ledger, id, deletedAt);
  await Promise.all(file.records.map((record) => mergeRecord(ledger, record)));
  for (const [id, rating] of file.unrated) {
    const local = await ledger.tx.objectStore('reviews').get(id);
    if (!local?.rating || rating < local.changedAt.rating) continue;
    await ledger.putReview(local, { ...local, rating: null, changedAt: { ...local.changedAt, rating } });
  }
  for (const [toolName, fields] of file.ignored) {
    for (const field of fields) await ignoreField(ledger, { toolName, field, isIgnored: true });
  }
}
