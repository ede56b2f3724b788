import { messageOf } from '../../../util/errors.js';
import { parseArguments } from '../../../util/json/syntax.js';
import { pauseAfter } from '../../compare/controls.js';
import type { Evidence, RecordedStep } from '../../compare/evidence.js';
import { CONFIRMING_RUNS } from '../../compare/judge.js';
import { buildRecord } from '../../records/record.js';
import { isKnownToNeedSetup, Measuring, type Repeater, setupOf } from '../../replay/setup.js';
import { outputSecrets, type SecretsHost, unnamedSecrets } from '../../secrets/find-secrets.js';
import type { InspectorRecord, Tool } from '../../types.js';
import { inputSecrets } from '../secrets/test-secrets.js';
import { withoutSecrets } from '../secrets/without-secrets.js';
import type { CallStep } from '../types.js';
import { type ProposedTest, proposeTest, type RecordedCall } from './proposal.js';
import { sampleOfStep } from './sample.js';

/** `secrets` go to the library with the finished test. */
export type MadeTest = ProposedTest & { secrets: string[] };

/** A record, with the call that a test should expect as its latest. */
export interface TestSource extends Pick<RecordedCall, 'record' | 'isFixed' | 'rules'> {
  step: RecordedStep;
  /** What is known of the calls before it. */
  evidence?: Partial<Evidence>;
}

export interface Workshop {
  /** Absent while the server is not connected. */
  repeater?: Repeater;
  /** Their schemas may mark an input as secret. */
  tools: Tool[];
  projectUri?: string;
  secrets?: SecretsHost;
  /** How often a scenario is run again, to see what varies. */
  controlRuns?: number;
  signal: AbortSignal;
}

const UNMEASURED = 'So a fresh id is expected as it is now: put <any> in its place.';

export function recordOfStep({ call, body }: RecordedStep, server: string): InspectorRecord {
  const rest = { id: '', server, tokens: 0, size: 0, inputPreview: '', outputPreview: '' };
  const whole = { call: { ...call, ...rest }, body: { ...body, id: '' } };
  return buildRecord(whole, whole, undefined, 0);
}

/** The calls that a test must make first. On real data it makes none that is not known to be needed. */
async function neededSetup({ step, evidence = {}, record }: TestSource, workshop: Workshop): Promise<RecordedStep[]> {
  const { repeater, signal } = workshop;
  if (!evidence.mayNeedSetup) return [];
  const isMeasured = evidence.controls?.length || evidence.check || evidence.isTrimmed;
  if (!isMeasured && repeater?.mayRepeat(step))
    evidence = {
      ...evidence,
      ...(await new Measuring(step, repeater, signal).measure(evidence, record.rating === 'bad')),
    };
  const setup = setupOf(evidence);
  return isKnownToNeedSetup(evidence) || setup.every((earlier) => repeater?.mayRepeat(earlier)) ? setup : [];
}

/** Runs the whole scenario again, outside the history. Resolves with a note if it cannot. */
async function takeControls(calls: RecordedCall[], steps: RecordedStep[], workshop: Workshop): Promise<string[]> {
  const { repeater, signal, controlRuns = CONFIRMING_RUNS } = workshop;
  if (!repeater) return [`Its server is not connected, so nothing shows what varies. ${UNMEASURED}`];
  const refused = steps.find((step) => !repeater.mayRepeat(step));
  if (refused)
    return [`${refused.call.toolName} may write, so it was not sent again to see what varies. ${UNMEASURED}`];
  try {
    const answers: RecordedStep[][] = [];
    while (answers.length < controlRuns) {
      if (answers.length) await pauseAfter(Date.now(), signal);
      answers.push(await repeater.run(steps));
    }
    for (const [index, call] of calls.entries())
      call.controls = answers.map((run) => sampleOfStep(run[index] as RecordedStep));
    return [];
  } catch (error) {
    signal.throwIfAborted();
    return [`A control run failed. ${messageOf(error)} ${UNMEASURED}`];
  }
}

async function secretsOf(calls: RecordedCall[], { tools, secrets: host }: Workshop): Promise<string[]> {
  const given = calls.flatMap(({ record, replies }) => [
    ...[undefined, ...tools.filter(({ name }) => name === record.toolName)].flatMap((tool) =>
      inputSecrets(parseArguments(record.input), replies?.answers ?? [], tool),
    ),
    ...(replies?.secrets ?? []),
  ]);
  const typed = calls.map(({ record }) => [record.input, record.comment]);
  const outputs = calls.map(({ record: { output, structuredContent, error }, controls = [] }) => [
    [output, structuredContent, error],
    controls.map((control) => control.output),
  ]);
  return [...given, ...(await unnamedSecrets(typed, host)), ...(await outputSecrets(outputs, host))];
}

/** Makes a test of one record with its setup, or of several as a scenario. The panel and the agent share it. */
export async function makeTest(sources: TestSource[], workshop: Workshop): Promise<MadeTest> {
  const [only, other] = sources;
  const setup = only && !other ? await neededSetup(only, workshop) : [];
  const all = [
    ...setup.map((step) => ({ record: recordOfStep(step, (only as TestSource).record.server), step, isSetup: true })),
    ...sources,
  ];
  const calls = all.map(({ step: { body, run }, record, ...known }): RecordedCall => {
    const facts = { replies: body.replies, runStartedAt: run?.startedAt, project: run?.project };
    return { ...known, ...facts, record: { ...record, input: body.input } };
  });
  const notes = await takeControls(
    calls,
    all.map(({ step }) => step),
    workshop,
  );
  const secrets = await secretsOf(calls, workshop);
  const proposal = proposeTest(calls, workshop.projectUri, secrets);
  // A form shows each expectation as it will be saved.
  const safe = await withoutSecrets(proposal.test, { secrets, host: workshop.secrets });
  const steps = proposal.test.steps.map((step, n) => ({ ...step, expect: (safe.test.steps[n] as CallStep).expect }));
  return {
    ...proposal,
    test: { ...proposal.test, steps },
    secrets,
    notes: [...safe.notes, ...proposal.notes, ...notes],
  };
}

/** The test as it can be saved with no edit. A flag that is not fixed expects only that its call succeeds. */
export function asItStands({ test }: ProposedTest): ProposedTest['test'] {
  const steps = test.steps.map(({ expect, ...step }) =>
    expect?.contains === '' || !Object.keys(expect ?? {}).length ? step : { ...step, expect },
  );
  return { ...test, steps };
}
