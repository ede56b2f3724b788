import { hasEnded } from '../../../model/calls/outcome.js';
import { logsOf, withLogs } from '../../../model/records/logs.js';
import { judgedCallId, latestCallId, reviewPart } from '../../../model/records/record.js';
import { type InspectorRecord, type Review, REVIEW_FIELDS } from '../../../model/types.js';
import type { FindInFile, Outgoing, RecordPart, RecordChange, Sent, Unsent } from '../../sync/sync-store.js';
import { applyIgnored, ignoredOf } from '../ignored-fields.js';
import type { Ledger } from '../ledger.js';
import { rowsOf } from '../many-rows.js';
import { callsOfRecord, isPresent, metaOf, withBody } from '../records.js';
import type { Deletion, ReadTransaction } from '../schema.js';
import { judgedIdOf } from '../../../model/records/judged.js';
import { latestEnded, readRecord } from '../whole-records.js';
import { contextOf, NO_NOTES } from '../../../model/calls/call-codec.js';

/** Fields that a newer answer may lack, and so are cleared first. Fields that this version does not know are kept. */
const CLEARED = {
  structuredContent: undefined,
  resultExtras: undefined,
  resultText: undefined,
  ...NO_NOTES,
  roots: undefined,
  failure: undefined,
  error: undefined,
  ...contextOf({}),
  runId: undefined,
  first: undefined,
  judged: undefined,
};

export function partsById(unsent: Pick<Unsent, 'id' | 'part'>[]): Map<string, Set<RecordPart>> {
  const parts = new Map<string, Set<RecordPart>>();
  for (const { id, part } of unsent) parts.set(id, (parts.get(id) ?? new Set<RecordPart>()).add(part));
  return parts;
}

async function changeOfListed(
  tx: ReadTransaction,
  review: Review,
  parts: Set<RecordPart>,
  fileCopy: InspectorRecord | undefined,
): Promise<RecordChange | undefined> {
  const { id } = review;
  const copy = fileCopy && { ...fileCopy, ...reviewPart(review, fileCopy.priority) };
  const isRated = parts.has('rating') || parts.has('all');
  // The file must go on pointing to the call that was judged.
  const misjudges = copy && isRated && review.rating && (copy.judged || judgedCallId(copy) !== judgedIdOf(review));
  const needsCalls = !copy || !hasEnded(copy) || misjudges || parts.has('calls');
  const hasAnswer = parts.has('answer') || parts.has('all');
  if (!needsCalls && !hasAnswer && !isRated && !parts.has('unasked')) return { id, record: copy };

  const calls = await callsOfRecord(tx, id);
  // A rerun that no person started enters the file only by being rated.
  const shared = [judgedIdOf(review), fileCopy && latestCallId(fileCopy)];
  const [first, latest] = [calls[0], latestEnded(calls.filter((call) => !call.unasked || shared.includes(call.id)))];
  if (!first || !latest) return copy && { id, record: copy };
  const newest = latestEnded(calls);
  const rerun = newest && newest !== latest ? await withBody(tx, newest) : undefined;
  const whole = await readRecord(tx, first, latest, review, fileCopy?.priority ?? 0);
  const privateUpdate = { logs: logsOf(whole), rerun };
  if (!needsCalls && (!hasAnswer || latestCallId(copy) === latest.id)) return { id, record: copy, privateUpdate };
  // The file keeps the logs that it has, and gets no others.
  const isImported = ([callId]: [string, string]): boolean =>
    parts.has('all') && calls.some((call) => call.id === callId && call.hasImportedLogs);
  const record = withLogs(whole, fileCopy ? logsOf(fileCopy) : new Map([...privateUpdate.logs].filter(isImported)));
  return { id, record: fileCopy ? { ...fileCopy, ...CLEARED, ...record } : record, hasNewCalls: true, privateUpdate };
}

async function changeOf(
  tx: ReadTransaction,
  { id, review, deletion }: { id: string; review?: Review; deletion?: Deletion },
  parts: Set<RecordPart>,
  fileCopy: InspectorRecord | undefined,
): Promise<RecordChange | undefined> {
  const has = (part: RecordPart): boolean => parts.has(part) || parts.has('all');
  if (deletion) {
    const isShared = fileCopy || deletion.shared || review?.changedAt.rating;
    return has('presence') && isShared ? { id, deletedAt: deletion.deletedAt } : undefined;
  }
  if (!review) return undefined;
  // We write only rated records, but an unrated one that someone else put in the file is theirs to keep.
  if (review.rating || fileCopy?.rating === null) return changeOfListed(tx, review, parts, fileCopy);
  return has('rating') || has('presence') ? { id, unratedAt: review.changedAt.rating || undefined } : undefined;
}

export async function outgoing(tx: ReadTransaction, unsent: Unsent[], findInFile: FindInFile): Promise<Outgoing> {
  const byId = partsById(unsent);
  const ids = [...byId.keys()];
  const [reviews, deletions] = await Promise.all([rowsOf(tx, 'reviews', ids), rowsOf(tx, 'deletions', ids)]);
  const changes = await Promise.all(
    [...byId].map(([id, parts]) =>
      changeOf(tx, { id, review: reviews.get(id), deletion: deletions.get(id) }, parts, findInFile(id)),
    ),
  );
  return { unsent, changes: changes.filter(isPresent), ignored: await ignoredOf(tx) };
}

/** Every record that has a review or a marker. */
export async function allAsUnsent(tx: ReadTransaction): Promise<Unsent[]> {
  const ids = await Promise.all([
    tx.objectStore('reviews').getAllKeys(),
    tx.objectStore('deletions').index('shared').getAllKeys(),
  ]);
  return [...new Set(ids.flat())].map((id) => ({ id, part: 'all', stamp: 0 }));
}

export async function acknowledge(ledger: Ledger, { unsent, written, ignored, version, records }: Sent): Promise<void> {
  const { tx } = ledger;
  const stamps = new Set(unsent.map(({ id, part, stamp }) => `${stamp} ${part} ${id}`));
  const waiting = await tx.objectStore('unsent').getAll();
  const sent = waiting.filter(({ id, part, stamp }) => stamps.has(`${stamp} ${part} ${id}`));
  const byId = partsById(unsent);
  const ids = [...byId.keys()];
  const [rows, reviews, displacements] = await Promise.all([
    rowsOf(tx, 'synced', ids),
    rowsOf(tx, 'reviews', ids),
    rowsOf(tx, 'displaced', ids),
  ]);
  const settle = async ([id, parts]: [string, Set<RecordPart>]): Promise<void> => {
    const [row = { id, isInFile: false }, review, displaced] = [rows.get(id), reviews.get(id), displacements.get(id)];
    const fileCopy = written.get(id);
    if (written.has(id)) Object.assign(row, { isInFile: Boolean(fileCopy), mark: fileCopy?.mark });
    if (fileCopy) row.runId = latestCallId(fileCopy.record);
    // The user's later change of a field takes the place of an earlier one that was displaced.
    for (const field of REVIEW_FIELDS.filter((one) => parts.has(one) || parts.has('all'))) {
      row.own = { ...row.own, [field]: review?.changedAt[field] };
      if (parts.has(field)) delete displaced?.[field];
    }
    if (parts.has('answer')) delete displaced?.runId;
    await Promise.all([ledger.putSynced(row), displaced && ledger.putDisplaced(displaced)]);
  };
  await Promise.all([...byId].map(settle));
  if (sent.length === waiting.length) await ledger.clearAll('unsent');
  else await Promise.all(sent.map(({ id, part }) => ledger.clearUnsent(id, part)));
  await applyIgnored(ledger, ignored);
  const synced = await metaOf(tx, 'synced');
  const displacedIgnored = synced?.displacedIgnored?.filter((one) => !ignored.get(one.toolName)?.includes(one.field));
  if (displacedIgnored?.length !== synced?.displacedIgnored?.length) ledger.change.displaced = true;
  await ledger.putMeta('synced', { ...synced, version, records, displacedIgnored });
}
