import { rankForPriority } from './ranking.js';
import type { Call, HostReview, Review, ReviewFields } from '../types.js';
import { judgedIdOf } from './judged.js';
import { REVIEW_FIELDS } from '../types.js';

export const NO_REVIEW: HostReview = Object.freeze({ rating: null, comment: '' });

export function blankReview({ id, server, toolName, startedAt }: Call): Review {
  const changedAt = { rating: 0, comment: 0, rank: 0 };
  return { id, server, toolName, createdAt: startedAt, rating: null, comment: '', rank: rankForPriority(0), changedAt };
}

/** Applies an edit. Its change time is always later than the one that it replaces, even on a slow clock. */
export function editReview(review: Review, edit: Partial<ReviewFields>, now: number): Review {
  let edited = review;
  for (const field of REVIEW_FIELDS) {
    if (edit[field] === undefined || edit[field] === review[field]) continue;
    const changedAt = { ...edited.changedAt, [field]: Math.max(now, review.changedAt[field] + 1) };
    edited = { ...edited, [field]: edit[field], changedAt };
    if (field !== 'rank') delete edited.author;
  }
  return edited;
}

/** Moves the rating to another call, which counts as a change of the rating. */
export function judge(review: Review, callId: string, now: number): Review {
  if (callId === judgedIdOf(review)) return review;
  const changedAt = { ...review.changedAt, rating: Math.max(now, review.changedAt.rating + 1) };
  return { ...review, judgedId: callId, changedAt };
}

/**
 * The newer change wins, field by field. On a tie the file wins: someone edited it by hand, and every
 * browser that reads it will agree. The judged call goes with the rating. Returns `local` itself when nothing changes.
 */
export function mergeReview(local: Review, fromFile: Review): Review {
  let merged = local;
  for (const field of REVIEW_FIELDS) {
    const time = fromFile.changedAt[field];
    if (time < local.changedAt[field]) continue;
    if (time === local.changedAt[field] && fromFile[field] === local[field]) continue;
    merged = { ...merged, [field]: fromFile[field], changedAt: { ...merged.changedAt, [field]: time } };
    if (field === 'rating' && merged.judgedId !== fromFile.judgedId) merged.judgedId = fromFile.judgedId;
  }
  return merged;
}
