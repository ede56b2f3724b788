import { pauseAfter } from '../../compare/controls.js';
import { CONFIRMING_RUNS } from '../../compare/judge.js';
import { type IntendedCall, maySend } from '../../policy/permission.js';
import type { Policy } from '../../policy/policy.js';
import { idNamesIn, upgradeExpectation } from '../like/placeholders.js';
import type { RunOptions } from '../runner.js';
import { callsOf, isRequest } from '../steps.js';
import { type Connect, runAfresh } from '../session.js';
import type { Step, Test } from '../types.js';
import { expectationFor } from './expectation.js';
import { IdNames } from './id-names.js';
import type { Sample } from './sample.js';

interface Filling extends Pick<RunOptions, 'approve'> {
  connect: Connect;
  policy: Policy;
  signal: AbortSignal;
  rulesOf(call: Pick<IntendedCall, 'server' | 'tool'>): readonly string[];
}

/** Runs a test, and gives each of its own steps that expects nothing the answer that it got, less the noise. */
export async function fillTest(test: Test, filling: Filling): Promise<{ test: Test; notes: string[] }> {
  const { connect, policy, signal } = filling;
  const samples = new Map<number, Sample[]>();
  let calls: IntendedCall[] = [];
  const options: RunOptions = {
    signal,
    approve(foreseen) {
      calls = foreseen;
      return filling.approve?.(foreseen);
    },
    onSample({ frame, place: [stage, index] }, sample) {
      if (!frame.parent && stage === 'steps') samples.set(index, [...(samples.get(index) ?? []), sample]);
    },
  };
  const mayRepeat = (): boolean => calls.every((call) => maySend(policy, 'automatic', call));
  for (let run = 0; run <= CONFIRMING_RUNS && mayRepeat(); run++) {
    if (run === CONFIRMING_RUNS) await pauseAfter(Date.now(), signal);
    const { status, message } = await runAfresh({ test }, connect, options);
    if (status !== 'passed') throw new Error(`The test was not saved, since it must pass to be filled in. ${message}`);
  }

  const ids = new IdNames(callsOf(test).flatMap(({ as, expect }) => [...(as ? [as] : []), ...idNamesIn(expect)]));
  const notes = mayRepeat() ? [] : ['It may write, so it ran only once. A fresh id is expected as it came.'];
  const upgraded = (step: Step): Step =>
    test.version || !isRequest(step) || !step.expect ? step : { ...step, expect: upgradeExpectation(step.expect) };
  const steps = test.steps.map(upgraded).map((step, index) => {
    const [sample, ...controls] = samples.get(index) ?? [];
    if (!sample || !isRequest(step) || Object.keys(step.expect ?? {}).some((key) => key !== 'isError')) return step;
    const call = calls.find(({ tool }) => 'tool' in step && tool === step.tool);
    const { expect, note } = expectationFor(sample, controls, { ids, rules: call && filling.rulesOf(call) });
    if (note) notes.push(`Step ${index + 1}: ${note}`);
    return { ...step, expect: { ...step.expect, ...expect } };
  });
  return { test: { ...test, version: 2, steps, ...(test.cleanup && { cleanup: test.cleanup.map(upgraded) }) }, notes };
}
