import { type CheckFacts, checkRerun, type Pace } from '../compare/controls.js';
import { isOther } from '../compare/difference.js';
import type { Evidence, RecordedStep } from '../compare/evidence.js';
import type { Judgement } from '../compare/judge.js';
import { stepOf } from '../compare/verdict.js';
import type { CallWithBody } from '../types.js';
import { lastOf, type Repeater, setupStepOf } from './setup.js';

/** What to add to the evidence of some calls, by their ids. */
export type EvidenceUpdates = Map<string, Partial<Evidence>>;

/** A rerun that has ended. */
export interface Rerun {
  rated: CallWithBody;
  /** The rated call's. */
  evidence?: Evidence;
  made: CallWithBody;
  run: Evidence['run'];
  /** What each further run makes first. */
  setup: RecordedStep[];
  /** What came before it in its run, if it had a process of its own. */
  replayed?: RecordedStep[];
  /** It went to another process than the rated call, and nothing had written there. */
  isAlone: boolean;
}

export interface Settling {
  rules: readonly string[];
  repeater: Repeater;
  facts(): Promise<Pick<CheckFacts, 'isRatedCode' | 'hadState'>>;
  /** What the user or the agent can do about a call that may not be repeated. */
  advice?: string;
  signal?: AbortSignal;
}

/** Judges a rerun for the panel, watching or the agent, with the further runs that this takes and that may be sent. */
export async function settle(
  rerun: Rerun,
  settling: Settling,
): Promise<{ judgement: Judgement; updates: EvidenceUpdates }> {
  const { rated, evidence, made, setup, replayed } = rerun;
  const { rules, repeater, advice, signal } = settling;
  const run = { ...rerun.run, data: repeater.data };
  const before = stepOf(rated, evidence);
  // Its questions are answered as they were a moment ago.
  const replies = made.body.replies ?? before.body.replies;
  const call = {
    ...before,
    body: { ...before.body, replies, ...(!setup.length && replayed?.length && { input: made.body.input }) },
  };
  const facts = async (): Promise<CheckFacts> => {
    const refused = [...setup, call].find((step) => !repeater.mayRepeat(step));
    const obstacle =
      refused &&
      [`${refused.call.toolName} may write, so it was not sent again to find out.`, advice].filter(Boolean).join(' ');
    const isOtherData = (evidence?.run?.data ?? run.data) !== run.data || undefined;
    return { ...(await settling.facts()), isReadOnly: repeater.onlyReads(call), isOtherData, obstacle };
  };
  const repeat = async (pace?: Pace): Promise<RecordedStep> => lastOf(await repeater.run([...setup, call], pace));
  const checking = { against: rated.call.id, evidence, rules, facts, repeat, signal };
  const { judgement, check, controls, ownControls } = await checkRerun(before, { ...made, run }, checking);
  const own = {
    run,
    check,
    input: made.body.input,
    controls: ownControls,
    ...(replayed && { setup: replayed.map((step) => setupStepOf(step)), mayNeedSetup: replayed.length > 0 }),
  };
  const updates: EvidenceUpdates = new Map([[made.call.id, own]]);
  const survives = rerun.isAlone && evidence?.mayNeedSetup && !isOther(judgement);
  const learnt = { ...(controls && { controls }), ...(survives && { mayNeedSetup: false }) };
  return { judgement, updates: controls || survives ? updates.set(rated.call.id, learnt) : updates };
}
