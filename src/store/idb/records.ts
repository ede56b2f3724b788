import { recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { compare, priorities } from '../../model/records/ranking.js';
import { buildRecord, byStart } from '../../model/records/record.js';
import type { Call, CallWithBody, InspectorRecord, RecordSummary, Review } from '../../model/types.js';
import { noSuchRecord } from '../reader.js';
import type { Meta, Reading, StoredCall } from './schema.js';
import { withoutCancelledReruns } from '../../model/records/judged.js';

export const isPresent = <T>(value: T | undefined): value is T => value !== undefined;

/** The keys of a compound index that begin with `value`. An array sorts after every other kind of key. */
export const startingWith = (value: string): IDBKeyRange => IDBKeyRange.bound([value], [value, []]);

export const metaOf = <Key extends keyof Meta>(tx: Reading, key: Key): Promise<Meta[Key] | undefined> =>
  tx.objectStore('meta').get(key) as Promise<Meta[Key] | undefined>;

/** The first call, then its reruns from old to new. None when there is no such record. */
export async function callsOfRecord(tx: Reading, id: string): Promise<StoredCall[]> {
  const calls = tx.objectStore('calls');
  const [first, reruns] = await Promise.all([calls.get(id), calls.index('rerunOf').getAll(id)]);
  return first && !first.rerunOf ? [first, ...reruns.sort(byStart)] : [];
}

/** Records that were deleted and can still be restored. No list shows them. */
export async function hiddenIds(tx: Reading): Promise<Set<string>> {
  return new Set(await tx.objectStore('deletions').index('eraseAt').getAllKeys());
}

/** Those of these calls that exist and are not hidden, in the same order. */
export async function shownCalls(tx: Reading, ids: string[]): Promise<StoredCall[]> {
  const store = tx.objectStore('calls');
  const [hidden, calls] = await Promise.all([hiddenIds(tx), Promise.all(ids.map((id) => store.get(id)))]);
  return calls.filter(isPresent).filter((call) => !hidden.has(recordIdOf(call)));
}

export async function rowOf(tx: Reading, latest: Call): Promise<RecordSummary> {
  const id = recordIdOf(latest);
  const [first = latest, review] = await Promise.all([
    latest.rerunOf ? tx.objectStore('calls').get(id) : latest,
    tx.objectStore('reviews').get(id),
  ]);
  return { id, first, latest, review };
}

async function summaryOf(tx: Reading, id: string): Promise<RecordSummary | undefined> {
  const [calls, review] = await Promise.all([callsOfRecord(tx, id), tx.objectStore('reviews').get(id)]);
  const [first] = calls;
  return first && { id, first, latest: withoutCancelledReruns(calls).at(-1) ?? first, review };
}

export async function summariesOf(tx: Reading, ids: string[]): Promise<RecordSummary[]> {
  const [hidden, summaries] = await Promise.all([hiddenIds(tx), Promise.all(ids.map((id) => summaryOf(tx, id)))]);
  return summaries.filter(isPresent).filter(({ id }) => !hidden.has(id));
}

export async function allFlagged(tx: Reading): Promise<RecordSummary[]> {
  const [reviews, hidden] = await Promise.all([tx.objectStore('reviews').getAll(), hiddenIds(tx)]);
  const flagged = reviews.filter(({ id, rating }) => rating === 'bad' && !hidden.has(id));
  const priority = priorities(flagged);
  flagged.sort((a, b) => compare(priority.get(a.id), priority.get(b.id)) || a.createdAt - b.createdAt);
  return (await Promise.all(flagged.map(({ id }) => summaryOf(tx, id)))).filter(isPresent);
}

export async function rerunArchived(tx: Reading): Promise<RecordSummary[]> {
  const reruns = await tx.objectStore('calls').index('rerunOf').getAll();
  const ids = [...new Set(reruns.map(recordIdOf))];
  const reviews = await Promise.all(ids.map((id) => tx.objectStore('reviews').get(id)));
  return summariesOf(
    tx,
    ids.filter((_, at) => reviews[at]?.rating === 'good'),
  );
}

export async function requireSummary(tx: Reading, id: string): Promise<RecordSummary> {
  const [summary, deletion] = await Promise.all([summaryOf(tx, id), tx.objectStore('deletions').getKey(id)]);
  if (!summary || deletion !== undefined) throw noSuchRecord(id);
  return summary;
}

export async function withBody(tx: Reading, call: Call): Promise<CallWithBody> {
  const body = await tx.objectStore('bodies').get(call.id);
  if (!body) throw new Error('This call was deleted.');
  return { call, body };
}

/** A tool's reviews, without those of hidden records. */
export async function reviewsOfTool(tx: Reading, toolName: string): Promise<Review[]> {
  const [reviews, hidden] = await Promise.all([
    tx.objectStore('reviews').index('tool').getAll(toolName),
    hiddenIds(tx),
  ]);
  return reviews.filter(({ id }) => !hidden.has(id));
}

/** The latest call that has ended, but for cancelled reruns, which is the one that the records file holds. */
export const latestEnded = (calls: Call[]): Call | undefined => withoutCancelledReruns(calls).findLast(hasEnded);

/** Reads the bodies that a record needs, each once. */
export async function readRecord(
  tx: Reading,
  first: Call,
  latest: Call,
  review: Review | undefined,
  priority: number,
): Promise<InspectorRecord> {
  const judgedId = review?.rating ? review.judgedId : undefined;
  const isThird = judgedId !== undefined && judgedId !== first.id && judgedId !== latest.id;
  const judged = isThird ? await tx.objectStore('calls').get(judgedId) : undefined;
  const firstCall = await withBody(tx, first);
  const latestCall = latest.id === first.id ? firstCall : await withBody(tx, latest);
  return buildRecord(firstCall, latestCall, review, priority, judged && (await withBody(tx, judged)));
}

export async function recordOf(tx: Reading, id: string, callId?: string): Promise<InspectorRecord> {
  const { first, latest, review } = await requireSummary(tx, id);
  const priority = review?.rating === 'bad' ? priorities(await reviewsOfTool(tx, first.toolName)).get(id) : 0;
  // While a rerun is under way, the answer before it is still the latest.
  const settled = hasEnded(latest) ? latest : (latestEnded(await callsOfRecord(tx, id)) ?? latest);
  const shown = callId === undefined ? settled : await tx.objectStore('calls').get(callId);
  if (!shown) throw new Error('This call was deleted.');
  return readRecord(tx, first, shown, review, priority ?? 0);
}

/** The ids of a tool's records that are rated, or were run or un-rated after `since`. */
export async function recordIdsOfTool(tx: Reading, toolName: string, since: number, limit: number): Promise<string[]> {
  const range = IDBKeyRange.bound([toolName], [toolName, -since, []]);
  const [reviews, recent] = await Promise.all([
    reviewsOfTool(tx, toolName),
    tx
      .objectStore('calls')
      .index('tool')
      .getAll(range, Number.isFinite(limit) ? limit : undefined),
  ]);
  const reviewed = reviews.filter(({ rating, changedAt }) => rating !== null || changedAt.rating >= since);
  return [...new Set([...reviewed.map(({ id }) => id), ...recent.map(recordIdOf)])];
}
