import { endOf } from '../calls/call.js';
import { hasEnded } from '../calls/outcome.js';
import type { Call, RecordSummary, Review } from '../types.js';
import { compare } from '../../util/compare.js';

type Timed = Pick<Call, 'id' | 'startedAt' | 'durationMs' | 'status' | 'setAside' | 'unasked'>;

const KEPT_RERUNS = 20;
/** A start and a duration are each rounded to a millisecond. */
const ROUNDING_MS = 2;

export const isAnswer = (call: Pick<Call, 'status'>): boolean => hasEnded(call) && call.status !== 'cancelled';

/** A cancelled rerun replaces nothing, nor does one that was set aside. Takes a record's calls, or its reruns. */
export const withoutCancelledReruns = <T extends Call>(calls: T[]): T[] =>
  calls.filter(({ rerunOf, status, setAside }) => !rerunOf || (status !== 'cancelled' && !setAside));

/** The call that a new rating would apply to. Takes a record's calls, oldest first. */
export const latestAnswer = <T extends Timed>(calls: T[]): T | undefined =>
  calls.findLast((call) => isAnswer(call) && !call.setAside) ?? calls[0];

/** Infers the rated call from times alone, for data that does not name it. */
export function judgedByTime<T extends Timed>(calls: T[], ratedAt: number): T | undefined {
  const wasOver = (call: T): boolean => call.startedAt < ratedAt && endOf(call) <= ratedAt + ROUNDING_MS;
  return latestAnswer(calls.filter(wasOver)) ?? calls[0];
}

/** The reruns to delete: all but the 20 latest, the rated one, the latest answer and the user's latest. */
export function surplusReruns<T extends Timed>(calls: T[], judgedId: string | undefined): T[] {
  const answers = [latestAnswer(calls), latestAnswer(calls.filter(({ unasked }) => !unasked))];
  return calls.slice(1, -KEPT_RERUNS).filter((call) => call.id !== judgedId && !answers.includes(call));
}

/** Orders reruns the same way in every browser. */
export function byStart(a: Call, b: Call): number {
  return a.startedAt - b.startedAt || compare(a.id, b.id);
}

export const judgedIdOf = ({ id, judgedId }: Review): string => judgedId ?? id;

/** The call that a record's reruns are compared with: the one that was rated, or else the first. */
export const baselineIdOf = ({ id, review }: RecordSummary): string => (review?.rating ? judgedIdOf(review) : id);
