import { judgedIdOf, latestAnswer } from '../../model/records/judged.js';
import { ranksForMove } from '../../model/records/rank-keys.js';
import { byRank } from '../../model/records/ranking.js';
import { blankReview, editReview, judge } from '../../model/records/review.js';
import type { HostReview, Review, ReviewFields } from '../../model/types.js';
import type { Ledger } from './ledger.js';
import { callsOfRecord } from './records.js';
import { requireSummary, reviewsOfTool } from './whole-records.js';

async function otherFlagged(ledger: Ledger, { id, toolName }: Review): Promise<Review[]> {
  const reviews = await reviewsOfTool(ledger.tx, toolName);
  return reviews.filter((other) => other.rating === 'bad' && other.id !== id).sort(byRank);
}

/** Changes a rating, a comment or a rank. A newly flagged record goes last. */
export async function review(ledger: Ledger, id: string, edit: Partial<ReviewFields>): Promise<void> {
  const { first, review: old } = await requireSummary(ledger.tx, id);
  const current = old ?? blankReview(first);
  let { rank } = edit;
  if (!rank && edit.rating === 'bad' && current.rating !== 'bad') {
    const others = await otherFlagged(ledger, current);
    rank = ranksForMove(id, others.length, others).get(id);
  }
  const answer = edit.rating && latestAnswer(await callsOfRecord(ledger.tx, id));
  const now = Date.now();
  const edited = editReview(answer ? judge(current, answer.id, now) : current, { ...edit, rank }, now);
  if (edited !== current) await ledger.putReview(old, edited);
}

export async function restoreRating(ledger: Ledger, earlier: Review): Promise<void> {
  const { id, rating, rank } = earlier;
  const old = await ledger.tx.objectStore('reviews').get(id);
  if (!old) return;
  const now = Date.now();
  await ledger.putReview(old, editReview(judge(old, judgedIdOf(earlier), now), { rating, rank }, now));
}

export async function moveFlagged(ledger: Ledger, id: string, beforeId: string | undefined): Promise<void> {
  const moved = (await requireSummary(ledger.tx, id)).review;
  if (moved?.rating !== 'bad') throw new Error('Only flagged records can be reordered.');
  const others = await otherFlagged(ledger, moved);
  const index = others.findIndex((other) => other.id === beforeId);
  for (const [movedId, rank] of ranksForMove(id, index === -1 ? others.length : index, others)) {
    await review(ledger, movedId, { rank });
  }
}

/** A review that equals the stored one changes nothing, not even which call was judged. */
export async function importReview(
  ledger: Ledger,
  id: string,
  { rating, comment, rank, author }: HostReview,
): Promise<void> {
  const reviews = ledger.tx.objectStore('reviews');
  const old = await reviews.get(id);
  await review(ledger, id, { comment, rank, ...(rating !== (old?.rating ?? null) && { rating }) });
  const saved = await reviews.get(id);
  if (saved && author && saved.author !== author) await ledger.putReview(saved, { ...saved, author });
}
