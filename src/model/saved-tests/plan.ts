import type { JsonObject } from '../../util/json/json.js';
import { UNKNOWN } from '../policy/permission.js';
import type { Ids } from './like/text-match.js';
import { ENV, hasReference, mapStrings, replaceReferences, type StepOutput } from './references.js';
import { MAX_STEPS } from './test-format.js';
import type { CallStep, Stage, Test } from './types.js';
import { readVariables, variablesOf } from './variables.js';
import { asCall, isRequest } from './steps.js';

const MAX_NESTING = 50;

/** One use of one test. Its results are its own: neither its caller nor the tests that it runs see them. */
export interface Frame extends Record<Stage, (PlannedCall | Frame)[]> {
  /** Absent for the outermost test. */
  nestedId?: string;
  parent?: Frame;
  server?: string;
  timeoutMs?: number;
  roots?: string[];
  version?: 2;
  results: Map<string, StepOutput>;
  /** What each `<id:NAME>` has stood for. */
  ids: Ids;
  /** The names of the variables that it reads. */
  variables: string[];
  /** What the whole run keeps out of its results: the values of its variables, and the secrets that it has sent. */
  secrets: Set<string>;
}

export interface PlannedCall {
  number: string;
  step: ReturnType<typeof asCall>;
  /** Where the step is in its own test's file. */
  place: [Stage, number];
  frame: Frame;
}

/** A test's calls with those of its nested tests, in the order in which they run. */
export const callsIn = ({ steps, cleanup }: Frame): PlannedCall[] =>
  [...steps, ...cleanup].flatMap((item) => ('step' in item ? [item] : callsIn(item)));

/** Gives a plan the values of its variables. Throws when one is not set. */
export async function withVariables(plan: Frame, read: Parameters<typeof readVariables>[1]): Promise<Frame> {
  const frames = [...new Set(callsIn(plan).map(({ frame }) => frame))];
  const values = await readVariables([...new Set(frames.flatMap(({ variables }) => variables))], read);
  for (const { variables, results } of frames) {
    for (const name of variables) results.set(ENV + name, { result: values[name], isText: true });
  }
  for (const value of Object.values(values)) plan.secrets.add(value);
  return plan;
}

/** A step's input, as far as it is known before the run. */
export const foreseenInput = ({ input = {} }: CallStep): JsonObject =>
  mapStrings(input, (text) => (hasReference(text) ? UNKNOWN : replaceReferences(text, String))) as JsonObject;

/**
 * Loads a test's nested tests, so that every fault is known before anything runs.
 * @param server Stands in for the test's own server, also where a nested test names that one.
 */
export function planTest(
  root: { id?: string; test: Test },
  loadTest: (id: string) => Promise<Test>,
  server = root.test.server,
): Promise<Frame> {
  let calls = 0;
  const visit = async (test: Test, chain: string[], prefix: string, parent?: Frame): Promise<Frame> => {
    if (test.fixture && test.fixture !== root.test.fixture)
      throw new Error(`${chain.at(-1)} needs the fixture "${test.fixture}". Give it to the test that runs it too.`);
    const named = test.server === root.test.server ? server : test.server;
    const frame: Frame = {
      nestedId: parent && chain.at(-1),
      parent,
      server: parent && test.server === undefined ? parent.server : named,
      timeoutMs: test.timeoutMs,
      roots: test.roots ?? parent?.roots,
      version: test.version,
      results: new Map(),
      ids: new Map(),
      variables: variablesOf(test),
      secrets: parent?.secrets ?? new Set(),
      steps: [],
      cleanup: [],
    };
    for (const stage of ['steps', 'cleanup'] as const) {
      for (const [index, step] of (test[stage] ?? []).entries()) {
        const number = `${prefix}${stage === 'cleanup' ? 'cleanup.' : ''}${index + 1}`;
        if (isRequest(step)) {
          frame[stage].push({ number, step: asCall(step), place: [stage, index], frame });
          if (++calls <= MAX_STEPS) continue;
          throw new Error(`With its nested tests, this test makes more than ${MAX_STEPS} calls.`);
        }
        const longer = [...chain, step.run_test];
        if (chain.includes(step.run_test)) throw new Error(`Tests run each other in a cycle: ${longer.join(' -> ')}`);
        if (longer.length > MAX_NESTING) throw new Error(`Tests are nested more than ${MAX_NESTING} levels deep.`);
        frame[stage].push(await visit(await loadTest(step.run_test), longer, `${number}.`, frame));
      }
    }
    return frame;
  };
  return visit(root.test, root.id === undefined ? [] : [root.id], '');
}
