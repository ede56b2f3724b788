import { MAX_STEPS } from './test-format.js';
import type { CallStep, Test } from './types.js';

const MAX_NESTING = 50;

/** One use of one test. Its results are its own: neither its caller nor the tests that it runs see them. */
export interface Frame {
  /** Absent for the outermost test. */
  nestedId?: string;
  parent?: Frame;
  server?: string;
  timeoutMs?: number;
  results: Map<string, unknown>;
}

export interface PlannedCall {
  number: string;
  step: CallStep;
  frame: Frame;
}

/**
 * Lists a test's calls with those of its nested tests, so that every fault is known before anything runs.
 * @param server Stands in for the test's own server, also where a nested test names that one.
 */
export async function planCalls(
  root: { id?: string; test: Test },
  loadTest: (id: string) => Promise<Test>,
  server = root.test.server,
): Promise<PlannedCall[]> {
  const calls: PlannedCall[] = [];
  const visit = async (test: Test, chain: string[], prefix: string, parent?: Frame): Promise<void> => {
    const named = test.server === root.test.server ? server : test.server;
    const frame: Frame = {
      nestedId: parent && chain.at(-1),
      parent,
      server: parent && test.server === undefined ? parent.server : named,
      timeoutMs: test.timeoutMs,
      results: new Map(),
    };
    for (const [index, step] of test.steps.entries()) {
      const number = `${prefix}${index + 1}`;
      if ('tool' in step) {
        if (calls.push({ number, step, frame }) <= MAX_STEPS) continue;
        throw new Error(`With its nested tests, this test makes more than ${MAX_STEPS} calls.`);
      }
      const longer = [...chain, step.run_test];
      if (chain.includes(step.run_test)) throw new Error(`Tests run each other in a cycle: ${longer.join(' -> ')}`);
      if (longer.length > MAX_NESTING) throw new Error(`Tests are nested more than ${MAX_NESTING} levels deep.`);
      await visit(await loadTest(step.run_test), longer, `${number}.`, frame);
    }
  };
  await visit(root.test, root.id === undefined ? [] : [root.id], '');
  return calls;
}
