import { hasEnded } from '../../../model/calls/outcome.js';
import { logsOf, withLogs } from '../../../model/records/logs.js';
import { judgedCallId, latestCallId, reviewPart } from '../../../model/records/record.js';
import type { InspectorRecord, Review } from '../../../model/types.js';
import type { FindHeld, Outgoing, Part, RecordChange, Sent, Unsent } from '../../sync/sync-store.js';
import { absorbIgnored, ignoredOf } from '../ignored-fields.js';
import type { Ledger } from '../ledger.js';
import { rowsOf } from '../many-rows.js';
import { callsOfRecord, isPresent, metaOf, withBody } from '../records.js';
import type { Deletion, Reading } from '../schema.js';
import { judgedIdOf } from '../../../model/records/judged.js';
import { REVIEW_FIELDS } from '../../../model/types.js';
import { latestEnded, readRecord } from '../whole-records.js';
import { contextOf, NO_NOTES } from '../../../model/calls/call-codec.js';

/** The fields of an answer that a newer one may lack. Those that this version does not know stay. */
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

export function partsById(unsent: Pick<Unsent, 'id' | 'part'>[]): Map<string, Set<Part>> {
  const parts = new Map<string, Set<Part>>();
  for (const { id, part } of unsent) parts.set(id, (parts.get(id) ?? new Set<Part>()).add(part));
  return parts;
}

async function listed(
  tx: Reading,
  review: Review,
  parts: Set<Part>,
  held: InspectorRecord | undefined,
): Promise<RecordChange | undefined> {
  const { id } = review;
  const copy = held && { ...held, ...reviewPart(review, held.priority) };
  const isRated = parts.has('rating') || parts.has('all');
  // The file must go on pointing to the call that was judged.
  const misjudges = copy && isRated && review.rating && (copy.judged || judgedCallId(copy) !== judgedIdOf(review));
  const needsCalls = !copy || !hasEnded(copy) || misjudges || parts.has('calls');
  const hasAnswer = parts.has('answer') || parts.has('all');
  if (!needsCalls && !hasAnswer && !isRated && !parts.has('unasked')) return { id, record: copy };

  const calls = await callsOfRecord(tx, id);
  // A rerun that no person started enters the file only by being rated.
  const shared = [judgedIdOf(review), held && latestCallId(held)];
  const [first, latest] = [calls[0], latestEnded(calls.filter((call) => !call.unasked || shared.includes(call.id)))];
  if (!first || !latest) return copy && { id, record: copy };
  const newest = latestEnded(calls);
  const rerun = newest && newest !== latest ? await withBody(tx, newest) : undefined;
  const whole = await readRecord(tx, first, latest, review, held?.priority ?? 0);
  const privateUpdate = { logs: logsOf(whole), rerun };
  if (!needsCalls && (!hasAnswer || latestCallId(copy) === latest.id)) return { id, record: copy, privateUpdate };
  // The file keeps the logs that it has, and gets no others.
  const isImported = ([callId]: [string, string]): boolean =>
    parts.has('all') && calls.some((call) => call.id === callId && call.hasImportedLogs);
  const record = withLogs(whole, held ? logsOf(held) : new Map([...privateUpdate.logs].filter(isImported)));
  return { id, record: held ? { ...held, ...CLEARED, ...record } : record, hasNewCalls: true, privateUpdate };
}

async function changeOf(
  tx: Reading,
  { id, review, deletion }: { id: string; review?: Review; deletion?: Deletion },
  parts: Set<Part>,
  held: InspectorRecord | undefined,
): Promise<RecordChange | undefined> {
  const has = (part: Part): boolean => parts.has(part) || parts.has('all');
  if (deletion) {
    const isShared = held || deletion.shared || review?.changedAt.rating;
    return has('presence') && isShared ? { id, deletedAt: deletion.deletedAt } : undefined;
  }
  if (!review) return undefined;
  // We write only rated records, but an unrated one that someone else put in the file is theirs to keep.
  if (review.rating || held?.rating === null) return listed(tx, review, parts, held);
  return has('rating') || has('presence') ? { id, unratedAt: review.changedAt.rating || undefined } : undefined;
}

export async function outgoing(tx: Reading, unsent: Unsent[], findHeld: FindHeld): Promise<Outgoing> {
  const byId = partsById(unsent);
  const ids = [...byId.keys()];
  const [reviews, deletions] = await Promise.all([rowsOf(tx, 'reviews', ids), rowsOf(tx, 'deletions', ids)]);
  const changes = await Promise.all(
    [...byId].map(([id, parts]) =>
      changeOf(tx, { id, review: reviews.get(id), deletion: deletions.get(id) }, parts, findHeld(id)),
    ),
  );
  return { unsent, changes: changes.filter(isPresent), ignored: await ignoredOf(tx) };
}

/** Every record that has a review or a marker. */
export async function allAsUnsent(tx: Reading): Promise<Unsent[]> {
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
  const carried = waiting.filter(({ id, part, stamp }) => stamps.has(`${stamp} ${part} ${id}`));
  const byId = partsById(unsent);
  const ids = [...byId.keys()];
  const [rows, reviews, displacements] = await Promise.all([
    rowsOf(tx, 'synced', ids),
    rowsOf(tx, 'reviews', ids),
    rowsOf(tx, 'displaced', ids),
  ]);
  const settle = async ([id, parts]: [string, Set<Part>]): Promise<void> => {
    const [row = { id, isInFile: false }, review, displaced] = [rows.get(id), reviews.get(id), displacements.get(id)];
    const held = written.get(id);
    if (written.has(id)) Object.assign(row, { isInFile: Boolean(held), mark: held?.mark });
    if (held) row.runId = latestCallId(held.record);
    // The user's later change of a field takes the place of an earlier one that was displaced.
    for (const field of REVIEW_FIELDS.filter((one) => parts.has(one) || parts.has('all'))) {
      row.own = { ...row.own, [field]: review?.changedAt[field] };
      if (parts.has(field)) delete displaced?.[field];
    }
    if (parts.has('answer')) delete displaced?.runId;
    await Promise.all([ledger.putSynced(row), displaced && ledger.putDisplaced(displaced)]);
  };
  await Promise.all([...byId].map(settle));
  if (carried.length === waiting.length) await ledger.clearAll('unsent');
  else await Promise.all(carried.map(({ id, part }) => ledger.clearUnsent(id, part)));
  await absorbIgnored(ledger, ignored);
  const synced = await metaOf(tx, 'synced');
  const displacedIgnored = synced?.displacedIgnored?.filter((one) => !ignored.get(one.toolName)?.includes(one.field));
  if (displacedIgnored?.length !== synced?.displacedIgnored?.length) ledger.change.displaced = true;
  await ledger.putMeta('synced', { ...synced, version, records, displacedIgnored });
}
