import { parseArguments } from '../../util/json/syntax.js';
import { finishInSlices } from '../../util/work.js';
import { observe, type Pace, pauseAfter } from '../compare/controls.js';
import type { Batch, Evidence, RecordedStep } from '../compare/evidence.js';
import { weigh } from '../compare/judge.js';
import { Survey } from '../compare/survey.js';
import { areAkin, isParticular, keyOf, leavesOf } from '../saved-tests/propose/leaves.js';

/** An earlier call of a run is kept up to this many characters, and then without its result. */
const LONGEST_RESULT = 200_000;
export const MAX_SETUP = 100;
/** Each costs a start of the server. */
const MAX_PRUNING_RUNS = 12;

/** Where recorded calls can be made again, unasked. */
export interface Repeater {
  /** From a fresh start. Throws if a step cannot be sent, or an earlier one does not end as it did. */
  run(steps: RecordedStep[], pace?: Pace): Promise<(RecordedStep & { isShared?: boolean })[]>;
  mayRepeat(step: RecordedStep): boolean;
  onlyReads(step: RecordedStep): boolean;
  /** See `RunFacts.data`. */
  data?: string;
}

/** As much of a call as a replay needs. */
export function setupStepOf({ call, body }: RecordedStep, room = LONGEST_RESULT): RecordedStep {
  const { toolName, annotations, status, failure, startedAt, durationMs } = call;
  const { input, result, error, replies } = body;
  const kept = result && result.length <= Math.min(room, LONGEST_RESULT) ? result : undefined;
  return {
    call: { toolName, annotations, status, failure, startedAt, durationMs },
    body: { input, result: kept, error, replies },
  };
}

/** The calls to make before a rated one, if it may need any. */
export const setupOf = ({ setup = [], mayNeedSetup, run }: Partial<Evidence> = {}): RecordedStep[] =>
  mayNeedSetup ? setup.map((step) => ({ ...step, run })) : [];

/** The user chose its setup, or it is a rerun that followed one, or a fresh process gave another answer without it. */
export const isKnownToNeedSetup = ({ isTrimmed, check, controls }: Partial<Evidence> = {}): boolean =>
  Boolean(isTrimmed || check || controls?.[0]?.lacksSetup);

export const lastOf = <T>(answers: T[]): T => answers.at(-1) as T;

function sharesInput(a: RecordedStep, b: RecordedStep): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ body }) => [...leavesOf(parseArguments(body.input))].slice(0, 200));
  return ours.some(({ steps, value }) =>
    theirs.some(
      (other) =>
        other.value === value &&
        typeof value !== 'boolean' &&
        (isParticular(String(value)) || areAkin(keyOf(steps), keyOf(other.steps))),
    ),
  );
}

/** Two control runs after one setup. */
interface Trial {
  setup: RecordedStep[];
  batch: Batch;
  /** In how many places they steadily gave something else than the rated answer. */
  lost: number;
  /** In how many places the second one is not known to be the rated answer. */
  unsettled: number;
}

/** Takes the control runs of a call that was just rated, and finds which of the calls before it are needed. */
export class Measuring {
  constructor(
    private readonly rated: RecordedStep,
    private readonly repeater: Repeater,
    private readonly signal?: AbortSignal,
  ) {}

  async measure(
    evidence: Partial<Evidence>,
    isFlag: boolean,
  ): Promise<Pick<Evidence, 'setup' | 'mayNeedSetup' | 'controls'>> {
    const { repeater } = this;
    const whole = setupOf({ ...evidence, mayNeedSetup: true });
    const replayable = whole.every((step) => repeater.mayRepeat(step)) ? whole : [];
    // A wrong answer often stays without the write that should have changed it. The fix will need that write.
    const writes = isFlag ? replayable.filter((step) => !repeater.onlyReads(step)) : [];
    const related = writes.filter((step) => sharesInput(step, this.rated));
    const least = evidence.isTrimmed ? replayable : related.length ? related : writes.slice(-1);
    const hasMore = least.length < replayable.length;
    let best = await this.trial(least, hasMore);
    const full = hasMore && best?.lost !== 0 ? await this.trial(replayable, true) : undefined;
    if (full && full.lost < (best?.lost ?? Infinity)) best = { ...full, setup: await this.prune(full, related) };
    best ??= (await this.trial([], false)) as Trial;
    const lacksSetup = best.lost > 0 && !best.setup.length && whole.length > 0 && !full;
    const setup = lacksSetup ? whole : best.setup;
    const mayNeedSetup = lacksSetup ? evidence.mayNeedSetup : setup.length > 0;
    return { setup: setup.map((step) => setupStepOf(step)), mayNeedSetup, controls: [{ ...best.batch, lacksSetup }] };
  }

  /** With `mayFail`, it gives up as soon as the call does not end as it did. */
  private async trial(setup: RecordedStep[], mayFail: boolean): Promise<Trial | undefined> {
    const { rated, signal } = this;
    const first = await this.answerAfter(setup, mayFail || setup.length > 0);
    if (!first || (mayFail && first.call.status !== rated.call.status)) return undefined;
    const runs = [await observe(rated, first, signal)];
    await pauseAfter(Date.now(), signal);
    const second = await this.answerAfter(setup, mayFail || setup.length > 0);
    if (!second) return undefined;
    const batch = { runs: [...runs, await observe(rated, second, signal)] };
    return { setup, batch, ...(await this.judge(second, batch)) };
  }

  private answerAfter(setup: RecordedStep[], mayFail: boolean): Promise<RecordedStep | undefined> {
    return this.repeater.run([...setup, this.rated]).then(lastOf, (error: unknown) => {
      this.signal?.throwIfAborted();
      if (mayFail) return undefined; // The call cannot do without what was left out.
      throw error;
    });
  }

  private async judge(answer: RecordedStep, batch: Batch): Promise<Pick<Trial, 'lost' | 'unsettled'>> {
    const survey = await finishInSlices(Survey.of(this.rated, answer), this.signal);
    const { differences, total } = await finishInSlices(
      weigh(survey, { controls: [batch], check: { runs: [], isRatedCode: true } }),
      this.signal,
    );
    return { lost: differences.filter(({ doubt }) => doubt === 'state').length, unsettled: total };
  }

  /** Leaves out the reads, and then ever smaller runs of calls, wherever the answer stays. */
  private async prune({ setup, batch, unsettled }: Trial, kept: RecordedStep[]): Promise<RecordedStep[]> {
    let runs = 0;
    const drop = async (steps: RecordedStep[]): Promise<void> => {
      const rest = setup.filter((step) => !steps.includes(step));
      if (!steps.length || runs >= MAX_PRUNING_RUNS) return;
      const answer = rest.length && ++runs ? await this.answerAfter(rest, true) : undefined;
      if (answer && (await this.judge(answer, batch)).unsettled <= unsettled) setup = rest;
      else if (steps.length > 1)
        for (const half of [steps.slice(0, steps.length >> 1), steps.slice(steps.length >> 1)]) await drop(half);
    };
    const loose = setup.filter((step) => !kept.includes(step));
    await drop(loose.filter((step) => this.repeater.onlyReads(step)));
    await drop(loose.filter((step) => !this.repeater.onlyReads(step)));
    return setup;
  }
}
