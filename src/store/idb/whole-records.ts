import { recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { priorities } from '../../model/records/ranking.js';
import { buildRecord } from '../../model/records/record.js';
import type { Call, InspectorRecord, RecordSummary, Review } from '../../model/types.js';
import { compare } from '../../util/compare.js';
import { noSuchRecord } from '../reader.js';
import type { ReadTransaction } from './schema.js';
import { withoutCancelledReruns } from '../../model/records/judged.js';
import { callsOfRecord, hiddenIds, isPresent, summariesOf, summaryOf, withBody } from './records.js';

/** Reads the bodies that a record needs, each once. */
export async function readRecord(
  tx: ReadTransaction,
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

export async function recordOf(tx: ReadTransaction, id: string, callId?: string): Promise<InspectorRecord> {
  const { first, latest, review } = await requireSummary(tx, id);
  const priority = review?.rating === 'bad' ? priorities(await reviewsOfTool(tx, first.toolName)).get(id) : 0;
  // While a rerun is under way, the answer before it is still the latest.
  const settled = hasEnded(latest) ? latest : (latestEnded(await callsOfRecord(tx, id)) ?? latest);
  const shown = callId === undefined ? settled : await tx.objectStore('calls').get(callId);
  if (!shown) throw new Error('This call was deleted.');
  return readRecord(tx, first, shown, review, priority ?? 0);
}

/** The latest ended call, ignoring cancelled reruns. It is the one that the records file holds. */
export const latestEnded = (calls: Call[]): Call | undefined => withoutCancelledReruns(calls).findLast(hasEnded);

export async function requireSummary(tx: ReadTransaction, id: string): Promise<RecordSummary> {
  const [summary, deletion] = await Promise.all([summaryOf(tx, id), tx.objectStore('deletions').getKey(id)]);
  if (!summary || deletion !== undefined) throw noSuchRecord(id);
  return summary;
}

/** A tool's reviews, without those of hidden records. */
export async function reviewsOfTool(tx: ReadTransaction, toolName: string): Promise<Review[]> {
  const [reviews, hidden] = await Promise.all([
    tx.objectStore('reviews').index('tool').getAll(toolName),
    hiddenIds(tx),
  ]);
  return reviews.filter(({ id }) => !hidden.has(id));
}

/** The ids of a tool's records that are rated, or were run or un-rated after `since`. */
export async function recordIdsOfTool(
  tx: ReadTransaction,
  toolName: string,
  since: number,
  limit: number,
): Promise<string[]> {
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

export async function allFlagged(tx: ReadTransaction): Promise<RecordSummary[]> {
  const [reviews, hidden] = await Promise.all([tx.objectStore('reviews').getAll(), hiddenIds(tx)]);
  const flagged = reviews.filter(({ id, rating }) => rating === 'bad' && !hidden.has(id));
  const priority = priorities(flagged);
  flagged.sort((a, b) => compare(priority.get(a.id), priority.get(b.id)) || a.createdAt - b.createdAt);
  return (await Promise.all(flagged.map(({ id }) => summaryOf(tx, id)))).filter(isPresent);
}

export async function rerunArchived(tx: ReadTransaction): Promise<RecordSummary[]> {
  const reruns = await tx.objectStore('calls').index('rerunOf').getAll();
  const ids = [...new Set(reruns.map(recordIdOf))];
  const reviews = await Promise.all(ids.map((id) => tx.objectStore('reviews').get(id)));
  return summariesOf(
    tx,
    ids.filter((_, at) => reviews[at]?.rating === 'good'),
  );
}

export async function allArchived(tx: ReadTransaction): Promise<RecordSummary[]> {
  const good = (await tx.objectStore('reviews').getAll()).filter(({ rating }) => rating === 'good');
  return summariesOf(
    tx,
    good.sort((a, b) => a.createdAt - b.createdAt).map(({ id }) => id),
  );
}
