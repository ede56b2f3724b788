import { stringifyJson } from '../../../util/json/json.js';
import { shorten } from '../../../model/calls/shorten.js';
import type { StepResult, TestRun } from '../../../model/saved-tests/types.js';

const VALUE_LENGTH = 600;

function briefValue(value: unknown): unknown {
  if (value === undefined) return undefined;
  const text = typeof value === 'string' ? value : stringifyJson(value);
  return text.length <= VALUE_LENGTH ? value : shorten(text, VALUE_LENGTH);
}

function briefStep({ input, output, structuredContent, logs, failures, ...facts }: StepResult): StepResult {
  if (facts.status === 'passed') return facts;
  return {
    ...facts,
    input: briefValue(input),
    output: output && shorten(output, VALUE_LENGTH),
    logs,
    failures: failures?.map((failure) => ({
      ...failure,
      expected: briefValue(failure.expected),
      actual: briefValue(failure.actual),
    })),
  };
}

/** A run with outputs only for what did not pass, and those short. */
export const briefRun = <Run extends TestRun>(run: Run): Run => ({ ...run, steps: run.steps.map(briefStep) });
