import { isObject, stringifyJson } from '../../../util/json/json.js';
import type { PathStep } from '../../../util/json/path.js';
import { parseJsonFile } from '../../../util/json/syntax.js';
import { rewriteValue } from '../../../util/json/rewrite.js';
import { Names, parseExpectation } from '../test-format.js';
import type { Expectation, Test } from '../types.js';
import { atEntry } from './expectation.js';
import type { ProposedOutput, ProposedTest } from './proposal.js';

/** The paths in the `at` of an expectation that is being typed. */
export function pathsIn(text: string): string[] {
  try {
    return Object.keys((parseJsonFile(text) as Expectation).at ?? {});
  } catch {
    return []; // It is half typed. Saving says what is wrong.
  }
}

/** Adds a value of the output to an expectation's `at`, or takes it out if it is there. */
export function togglePath(text: string, { template }: ProposedOutput, steps: PathStep[]): string {
  const expect = parseJsonFile(text);
  if (!isObject(expect)) throw new TypeError('The expectation must be an object.');
  const [path, value] = atEntry(template, steps);
  const { [path]: known, ...others } = isObject(expect.at) ? expect.at : {};
  const at = known === undefined ? { ...others, [path]: value } : others;
  const changed: Record<string, unknown> = { ...expect, at };
  if (changed.contains === '') delete changed.contains;
  if (!Object.keys(at).length) delete changed.at;
  return rewriteValue(text, [], changed);
}

/** Values that were picked from a flagged output, and then left as they were, would make the bug pass. */
function repeatsWrongOutput({ at = {}, ...others }: Expectation, picked: Expectation['at'] = {}): boolean {
  const isKept = ([path, value]: [string, unknown]): boolean => stringifyJson(value) === stringifyJson(picked[path]);
  return !Object.keys(others).length && Object.entries(at).every(isKept);
}

/**
 * The proposed test with the expectations that the user typed. Throws for a faulty one.
 * @param picked For each step, the values that were taken from its output.
 */
export function finishTest({ test, outputs }: ProposedTest, texts: string[], picked: Expectation['at'][]): Test {
  const names = new Names(2);
  const steps = test.steps.map((step, index) => {
    const place = test.steps.length > 1 ? `Step ${index + 1}: expect` : 'expect';
    const expect = parseExpectation(texts[index] ?? '', place, names);
    if (outputs[index]?.isWrong && repeatsWrongOutput(expect, picked[index])) {
      throw new Error(`${place} holds for the flagged output. Type the right value in place of the wrong one.`);
    }
    names.take({ expect }, place);
    return { ...step, expect };
  });
  // Saving lowers the version, unless the test needs it.
  return { ...test, version: 2, steps };
}
