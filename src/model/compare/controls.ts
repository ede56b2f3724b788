import { sleep, untilAborted } from '../../util/async.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { finishInSlices } from '../../util/work.js';
import type { Answer } from './answer.js';
import type { Batch, Check, Evidence, Observation } from './evidence.js';
import { CONFIRMING_RUNS, type Judgement, weigh } from './judge.js';
import { observationOf, Survey } from './survey.js';

/** Over a second, so that whatever is made from the time in seconds differs. */
const PAUSE_MS = 1050;
const KEPT_BATCHES = 4;

/** `ahead`: another run will follow at once, so its process may start now. `later`: no earlier process will do. */
export type Pace = 'ahead' | 'later';

/** Makes the call again, from the same starting state, on a fresh process. Throws if it cannot be sent. */
export type Repeat = (pace?: Pace) => Promise<Answer & { isShared?: boolean }>;

/** Waits until a run may follow one that ended at this time. */
export async function pauseAfter(endedAt: number, signal?: AbortSignal): Promise<void> {
  await untilAborted(sleep(Math.min(PAUSE_MS, endedAt + PAUSE_MS - Date.now())), signal);
}

export async function observe(rated: Answer, answer: Answer, signal?: AbortSignal): Promise<Observation> {
  return (await finishInSlices(Survey.of(rated, answer), signal)).observation;
}

export type CheckFacts = Omit<Check, 'runs' | 'against'>;

export interface Checking {
  /** The rated call's. */
  evidence?: Evidence;
  /** The rated call's id. */
  against: string;
  /** Asked only if something is open. An `obstacle` means that no further run may be made. */
  facts(): Promise<CheckFacts>;
  rules: readonly string[];
  repeat: Repeat;
  signal?: AbortSignal;
}

export interface Checked {
  judgement: Judgement;
  check: Check;
  /** The rated call's control runs, if there are more of them now. */
  controls?: Batch[];
  /** The further runs as controls of the rerun itself, which may be rated next. */
  ownControls?: Batch[];
}

/** Judges a rerun, with as many further runs as that takes: none if it differs only in known noise. */
export async function checkRerun(rated: Answer, rerun: Answer, checking: Checking): Promise<Checked> {
  const { evidence: { controls = [], mayNeedSetup } = {}, rules, repeat, signal } = checking;
  const survey = await finishInSlices(Survey.of(rated, rerun, rules));
  const check: Check = { against: checking.against, runs: [], ...(survey.open.length > 0 && (await checking.facts())) };
  const own: Observation[] = [];
  for (;;) {
    const judgement = await finishInSlices(weigh(survey, { controls, mayNeedSetup, check }));
    if (!judgement.wantsRun) {
      const teaches =
        check.isRatedCode &&
        check.runs.length >= CONFIRMING_RUNS &&
        (!controls.length || judgement.change === 'volatile');
      const batch = { runs: check.runs, rerun: survey.observation, lacksSetup: !check.hadState };
      const kept = [...controls.slice(0, 1), ...controls.slice(1).slice(2 - KEPT_BATCHES), batch];
      const ownControls = own.length >= CONFIRMING_RUNS ? [{ runs: own, rerun: observationOf([], rerun) }] : undefined;
      return { judgement, check, controls: teaches ? kept : undefined, ownControls };
    }
    try {
      if (judgement.wantsRun === 'later') await pauseAfter(check.runs.at(-1)?.clock.end ?? 0, signal);
      const isFirstOfTwo = judgement.total > 0 && !check.runs.length;
      const answer = await repeat(judgement.wantsRun === 'later' ? 'later' : isFirstOfTwo ? 'ahead' : undefined);
      check.isShared ||= answer.isShared;
      check.runs.push(await observe(rated, answer, signal));
      own.push(await observe(rerun, answer, signal));
    } catch (error) {
      check.obstacle = signal?.aborted
        ? 'The runs that would settle it were cancelled.'
        : `A control run failed. ${oneLine(messageOf(error), 300)}`;
    }
  }
}

/** Whether a call still gives its rated answer, as far as this answer and one more from the same process show. */
export async function stillHolds(
  rated: Answer,
  answer: Answer,
  { evidence, rules, repeat, signal }: Pick<Checking, 'evidence' | 'rules' | 'repeat' | 'signal'>,
): Promise<boolean> {
  const survey = await finishInSlices(Survey.of(rated, answer, rules), signal);
  const runs: Observation[] = [];
  for (;;) {
    const { total, wantsRun } = await finishInSlices(weigh(survey, { ...evidence, check: { runs } }), signal);
    if (total || !wantsRun || runs.length) return !total && !wantsRun;
    runs.push(await observe(rated, await repeat(), signal));
  }
}
