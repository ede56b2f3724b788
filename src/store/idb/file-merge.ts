import { hasEnded } from '../../model/calls/outcome.js';
import {
  byStart,
  callsOf,
  judgedCallId,
  judgedCallOf,
  latestCallId,
  namedJudged,
  reviewOf,
  reviewPart,
} from '../../model/records/record.js';
import type { RecordsFile } from '../../project/records-file/format.js';
import { judgedIdOf, mergeReview } from '../../model/records/review.js';
import type { Call, InspectorRecord, Review } from '../../model/types.js';
import { eraseForGood } from './deletions.js';
import type { Ledger } from './ledger.js';
import { hiddenIds, isPresent, latestEnded, readRecord } from './records.js';
import type { Reading } from './schema.js';
import { isAnswer } from '../../model/records/judged.js';
import { ignoredOf } from './ignored-fields.js';

async function absorbRecord(ledger: Ledger, record: InspectorRecord): Promise<void> {
  const { tx } = ledger;
  const [deletion, local, latest] = await Promise.all([
    tx.objectStore('deletions').get(record.id),
    tx.objectStore('reviews').get(record.id),
    tx.objectStore('calls').get(latestCallId(record)),
  ]);
  if (deletion && !deletion.eraseAt) {
    // Someone else rated it before hearing that it was deleted, so the file needs our marker.
    if (!deletion.shared) await ledger.putDeletion({ ...deletion, shared: 1 });
    return;
  }
  const isNews = !latest || !hasEnded(latest);
  if (isNews) for (const call of callsOf(record)) await ledger.putCall(call);
  let merged = local ? mergeReview(local, reviewOf(record)) : reviewOf(record);
  const named = namedJudged(record);
  if (named && Date.parse(named.ratedAt) === merged.changedAt.rating) {
    // What the file states beats what this store inferred from the times.
    if (named.callId !== judgedIdOf(merged)) merged = { ...merged, judgedId: named.callId };
    const judged = (await tx.objectStore('calls').getKey(named.callId)) ? undefined : judgedCallOf(record);
    if (judged) await ledger.putCall(judged);
  }
  if (merged !== local) await ledger.putReview(local, merged);
  if (isNews && record.lastRunAt !== null) await ledger.boundReruns(record.id);
}

/** A deletion beats every other change. */
export async function absorbFile(ledger: Ledger, file: RecordsFile): Promise<void> {
  const { tx } = ledger;
  const erased = new Set(await tx.objectStore('deletions').index('shared').getAllKeys());
  for (const [id, deletedAt] of file.deleted) if (!erased.has(id)) await eraseForGood(ledger, id, deletedAt, true);
  await Promise.all(file.records.map((record) => absorbRecord(ledger, record)));
  for (const [id, unratedAt] of file.unrated) {
    const local = await tx.objectStore('reviews').get(id);
    if (!local || unratedAt < local.changedAt.rating || (unratedAt === local.changedAt.rating && !local.rating))
      continue;
    await ledger.putReview(local, { ...local, rating: null, changedAt: { ...local.changedAt, rating: unratedAt } });
  }
}

/** Every rerun, by record, from old to new. One read costs far less than one for each record. */
async function rerunsByRecord(tx: Reading): Promise<Map<string | undefined, Call[]>> {
  const reruns = new Map<string | undefined, Call[]>();
  for (const call of (await tx.objectStore('calls').index('rerunOf').getAll()).sort(byStart)) {
    reruns.set(call.rerunOf, [...(reruns.get(call.rerunOf) ?? []), call]);
  }
  return reruns;
}

/** The file's copy under the store's review, unless it would then point to the wrong call as the judged one. */
function reviewedCopy(inFile: InspectorRecord, review: Review): InspectorRecord | undefined {
  const copy = { ...inFile, ...reviewPart(review, 0) };
  if (copy.judged) copy.judged = namedJudged(copy);
  return !review.rating || judgedCallId(copy) === judgedIdOf(review) ? copy : undefined;
}

async function fileRecord(
  tx: Reading,
  review: Review,
  reruns: Call[],
  inFile?: InspectorRecord,
): Promise<InspectorRecord | undefined> {
  const copy = inFile && hasEnded(inFile) ? reviewedCopy(inFile, review) : undefined;
  // Nearly every record of a sync is this kind, and needs no read.
  if (copy && !reruns.length && latestCallId(copy) === review.id) return copy;
  const first = await tx.objectStore('calls').get(review.id);
  const calls = first ? [first, ...reruns] : [];
  const latest = latestEnded(calls);
  if (!first || !latest) return inFile;
  const fileCall = inFile && calls.find(({ id }) => id === latestCallId(inFile));
  // Keeping the file's own copy loads no body, and keeps fields that this version does not know.
  // An older release wrote cancelled reruns, which give way to the last real answer.
  if (copy && fileCall && (fileCall === latest || (isAnswer(fileCall) && byStart(fileCall, latest) > 0))) return copy;
  const cleared = {
    structuredContent: undefined,
    resultExtras: undefined,
    resultText: undefined,
    logs: undefined,
    warning: undefined,
    failure: undefined,
    error: undefined,
    annotations: undefined,
    judged: undefined,
  };
  const record = await readRecord(tx, first, latest, review, 0);
  return inFile ? { ...inFile, ...cleared, ...record } : record;
}

export async function mergedFile(tx: Reading, file: RecordsFile): Promise<RecordsFile> {
  const [hidden, reruns, reviews, deletions] = await Promise.all([
    hiddenIds(tx),
    rerunsByRecord(tx),
    tx.objectStore('reviews').getAll(),
    tx.objectStore('deletions').index('shared').getAll(),
  ]);
  const inFile = new Map(file.records.map((record) => [record.id, record]));
  const deleted = new Map([...deletions.map(({ id, deletedAt }) => [id, deletedAt] as const), ...file.deleted]);
  const unrated = new Map(file.unrated);
  for (const { id, rating, changedAt } of reviews) {
    if (rating) unrated.delete(id);
    else if (changedAt.rating && inFile.get(id)?.rating !== null) unrated.set(id, changedAt.rating);
  }
  for (const id of deleted.keys()) unrated.delete(id);
  // We write only rated records, but an unrated one that someone else put in the file is theirs to keep.
  const written = reviews.filter(({ id, rating }) => rating !== null || inFile.get(id)?.rating === null);
  // A deleted record leaves at once, but gets its marker only when that cannot be undone.
  const kept = written.filter(({ id }) => !hidden.has(id));
  const records = await Promise.all(
    kept.map((review) => fileRecord(tx, review, reruns.get(review.id) ?? [], inFile.get(review.id))),
  );
  return { records: records.filter(isPresent), deleted, unrated, ignored: await ignoredOf(tx), extras: file.extras };
}
