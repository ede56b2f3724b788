import { type IgnoredFields, type IgnoreEdit, NOTHING_IGNORED } from '../../../model/compare/ignored.js';
import { isAnswer, byStart } from '../../../model/records/judged.js';
import { latestCallId } from '../../../model/records/record.js';
import type { Review } from '../../../model/types.js';
import type { FileEntry, Incoming, RecordPart } from '../../sync/sync-store.js';
import { touchRecord, WHILE_MARKED } from '../removal/deletions.js';
import { applyIgnored } from '../ignored-fields.js';
import type { Ledger } from '../ledger.js';
import { metaOf } from '../records.js';
import { RecordMerge } from './record-merge.js';
import type { SyncedRow } from './rows.js';
import { partsById } from './unsent.js';

async function applyRecord(merge: RecordMerge, { record, mark }: FileEntry): Promise<void> {
  const { ledger, row } = merge;
  const deletion = await ledger.tx.objectStore('deletions').get(row.id);
  Object.assign(row, { isInFile: true, mark });
  if (deletion) {
    if (merge.isUnsent('presence')) return;
    // Neither the file nor an unsent change deletes it, and a record that the agent reads must be visible.
    if (deletion.eraseAt !== WHILE_MARKED) row.deletedAt = deletion.deletedAt;
    await ledger.removeDeletion(row.id);
    await touchRecord(ledger, row.id);
  }
  delete merge.displaced.hidden;
  await merge.mergeCalls(record);
  await merge.mergeReview(record);
  row.runId = latestCallId(record);
}

async function applyAbsence(merge: RecordMerge, { deleted, unrated }: Incoming): Promise<void> {
  const { ledger, row } = merge;
  const deletedAt = deleted.get(row.id);
  const deletion = await ledger.tx.objectStore('deletions').get(row.id);
  Object.assign(row, { isInFile: false, mark: undefined });
  if (deletion && deletion.eraseAt !== WHILE_MARKED) return;
  if (merge.parts.has('presence')) return;
  if (deletedAt === undefined) {
    if (deletion) await ledger.removeDeletion(row.id);
    delete merge.displaced.hidden;
    await merge.applyUnrating(unrated.get(row.id));
  } else {
    await ledger.putDeletion({ id: row.id, deletedAt, eraseAt: WHILE_MARKED, shared: 1 });
    await merge.applyDeletionMarker(deletedAt);
  }
  await touchRecord(ledger, row.id);
}

function displacedIgnored(kept: IgnoreEdit[], before: IgnoredFields, now: IgnoredFields): IgnoreEdit[] {
  const known = [...before].flatMap(([toolName, fields]) => fields.map((field) => ({ toolName, field })));
  const all = new Map([...kept, ...known].map(({ toolName, field }) => [`${field} ${toolName}`, { toolName, field }]));
  return [...all.values()]
    .filter(({ toolName, field }) => !now.get(toolName)?.includes(field))
    .map((edit) => ({ ...edit, isIgnored: true }));
}

/**
 * Version 1 did not note what it had written. What changed after the file did was certainly never written, and is
 * unsent. The rest counts as written, so where the file lacks it, it is displaced: neither lost nor put back unasked.
 */
async function adoptVersion1(ledger: Ledger, modifiedAt = Infinity): Promise<void> {
  const { tx } = ledger;
  const [reviews, deletions, reruns] = await Promise.all([
    tx.objectStore('reviews').getAll(),
    tx.objectStore('deletions').getAll(),
    tx.objectStore('calls').index('rerunOf').getAll(),
  ]);
  const marks: [string, RecordPart][] = [];
  const rated = new Set(reviews.filter(({ rating }) => rating).map(({ id }) => id));
  const lastRerun = new Map(
    reruns
      .filter(isAnswer)
      .sort(byStart)
      .map(({ rerunOf, id }) => [rerunOf, id]),
  );
  const adopt = ({ id, rating, changedAt }: Review): Promise<void> => {
    for (const [field, time] of Object.entries(changedAt)) if (time > modifiedAt) marks.push([id, field as RecordPart]);
    return ledger.putSynced({ id, isInFile: rating !== null, own: changedAt, runId: lastRerun.get(id) });
  };
  await Promise.all(reviews.map(adopt));
  for (const { id, deletedAt, shared, eraseAt } of deletions) {
    if (deletedAt > modifiedAt && (shared || eraseAt)) marks.push([id, 'presence']);
  }
  for (const { rerunOf = '', startedAt, durationMs, status } of reruns) {
    if (rated.has(rerunOf) && startedAt + (durationMs ?? 0) > modifiedAt && status !== 'cancelled')
      marks.push([rerunOf, 'answer']);
  }
  await Promise.all(marks.map(([id, part]) => ledger.markUnsent(id, part)));
}

export async function applyFile(ledger: Ledger, file: Incoming): Promise<string[]> {
  const { tx } = ledger;
  const [synced, ignored = NOTHING_IGNORED] = await Promise.all([metaOf(tx, 'synced'), metaOf(tx, 'ignored')]);
  if (synced && synced.version === undefined) await adoptVersion1(ledger, file.modifiedAt);
  ledger.isUsersChange = false;
  const [rows, unsent, marked] = await Promise.all([
    tx.objectStore('synced').getAll(),
    tx.objectStore('unsent').getAll().then(partsById),
    tx.objectStore('deletions').index('eraseAt').getAllKeys(WHILE_MARKED),
  ]);
  const known = new Map(rows.map((row) => [row.id, row]));
  const wasMarked = new Set(marked);
  const changed = [...file.records].filter(([id, { mark }]) => !mark || mark !== known.get(id)?.mark);
  const absent = new Set([
    ...rows.filter(({ isInFile }) => isInFile).map(({ id }) => id),
    ...[...file.unrated.keys()].filter((id) => unsent.has(id)),
    ...[...file.deleted.keys()].filter((id) => !wasMarked.has(id)),
    ...marked.filter((id) => !file.deleted.has(id)),
  ]);
  const take = async (id: string, fileCopy?: FileEntry): Promise<void> => {
    const row: SyncedRow = known.get(id) ?? { id, isInFile: false };
    const merge = await RecordMerge.begin(ledger, row, unsent.get(id));
    await (fileCopy ? applyRecord(merge, fileCopy) : applyAbsence(merge, file));
    await merge.save();
  };
  await Promise.all([
    ...changed.map(([id, fileCopy]) => take(id, fileCopy)),
    ...[...absent].filter((id) => !file.records.has(id)).map((id) => take(id)),
  ]);
  await applyIgnored(ledger, file.ignored);
  const displaced = displacedIgnored(synced?.displacedIgnored ?? [], ignored.inFile, file.ignored);
  if (displaced.length || synced?.displacedIgnored?.length) ledger.change.displaced = true;
  await ledger.putMeta('synced', {
    version: file.version,
    records: file.records.size,
    displacedIgnored: displaced,
  });
  return changed.map(([id]) => id);
}
