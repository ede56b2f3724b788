import { finishNow, type Work } from '../../util/work.js';
import { isAnswer } from '../records/judged.js';
import { callsOf, isLost, judgedCallOf } from '../records/record.js';
import type { CallWithBody, InspectorRecord, Rating } from '../types.js';
import { comparing } from './compare.js';
import type { Comparison } from './difference.js';

/** How a record's latest output compares with the one that was rated, or without a rating, with its first. */
export interface Verdict extends Comparison {
  /** It is archived, and no longer gives the output that was judged good. */
  regressed: boolean;
  before: CallWithBody;
  /** The rating that was given to `before`. */
  rating: Rating | null;
}

/** No verdict unless both calls gave an answer. */
export function* judging(
  before: CallWithBody | undefined,
  after: CallWithBody,
  rating: Rating | null,
  ignored?: readonly string[],
): Work<Verdict | undefined> {
  if (!before || isLost(before) || !isAnswer(after.call)) return undefined;
  const comparison = yield* comparing(before, after, ignored);
  return { ...comparison, regressed: rating === 'good' && comparison.change === 'changed', before, rating };
}

/** The verdict on a record of the records file. None before its first rerun. */
export function verdictOf(record: InspectorRecord, ignored?: readonly string[]): Verdict | undefined {
  if (record.lastRunAt === null) return undefined;
  const [first, latest] = callsOf(record);
  return latest && finishNow(judging(record.rating ? judgedCallOf(record) : first, latest, record.rating, ignored));
}
