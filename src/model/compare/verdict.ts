import { finishNow, type Work } from '../../util/work.js';
import { isReadOnly } from '../definitions/hints.js';
import { isAnswer } from '../records/judged.js';
import { callsOf, isLost, judgedCallOf } from '../records/record.js';
import type { CallWithBody, InspectorRecord, Rating } from '../types.js';
import type { Comparison } from './difference.js';
import type { Evidence, RecordedStep } from './evidence.js';
import { type Grounds, weigh } from './judge.js';
import { Survey } from './survey.js';

/** How a record's latest output compares with the one that was rated, or without a rating, with its first. */
export interface Verdict extends Comparison {
  /** It is archived, and no longer gives the output that was judged good. */
  regressed: boolean;
  /** The rating of the output that it was compared with. */
  rating: Rating | null;
  /** The runs that could settle it have not been made. */
  isPending: boolean;
}

/** By call id. */
export type EvidenceOf = (callId: string) => Evidence | undefined;

/** A stored call, with what its evidence adds. */
export function stepOf({ call, body }: CallWithBody, evidence?: Evidence): RecordedStep {
  return { call, body: { ...body, input: evidence?.input ?? body.input }, run: evidence?.run };
}

/** No verdict unless both calls gave an answer. It sends nothing: it goes by the evidence that there is. */
export function* judging(
  [before, after]: (CallWithBody | undefined)[],
  rating: Rating | null,
  rules: readonly string[],
  evidenceOf: EvidenceOf,
): Work<Verdict | undefined> {
  if (!before || !after || isLost(before) || !isAnswer(after.call)) return undefined;
  const [rated, rerun] = [evidenceOf(before.call.id), evidenceOf(after.call.id)];
  const survey = yield* Survey.of(stepOf(before, rated), stepOf(after, rerun), rules);
  const unchecked = { runs: [], isReadOnly: isReadOnly(after.call.annotations) };
  const check: Grounds['check'] = rerun?.check?.against === before.call.id ? rerun.check : unchecked;
  const { wantsRun, ...comparison } = yield* weigh(survey, { ...rated, check });
  return {
    ...comparison,
    regressed: rating === 'good' && comparison.change === 'changed',
    rating,
    isPending: wantsRun !== undefined && check === unchecked,
  };
}

/** The call that a record's reruns are compared with. */
export const baselineOf = (record: InspectorRecord): CallWithBody | undefined =>
  record.rating ? judgedCallOf(record) : callsOf(record)[0];

/** The verdict on a record of the records file. None before its first rerun. */
export function verdictOf(
  record: InspectorRecord,
  rules: readonly string[],
  evidenceOf: EvidenceOf,
): Verdict | undefined {
  if (record.lastRunAt === null) return undefined;
  return finishNow(judging([baselineOf(record), callsOf(record)[1]], record.rating, rules, evidenceOf));
}
