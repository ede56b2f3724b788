import { GET_PROMPT, READ_RESOURCE } from '../calls/reads.js';
import type { Tool } from '../types.js';
import type { CallStep, RequestStep, Step, Test } from './types.js';

export const isRequest = (step: Step): step is RequestStep => !('run_test' in step);

/** A step as the runner sends it. `read` is there for a resource or a prompt. */
export function asCall(step: RequestStep): CallStep & { read?: Tool } {
  if ('tool' in step) return step;
  const { as, answers, expect } = step;
  const [read, input] =
    'resource' in step
      ? [READ_RESOURCE, { uri: step.resource }]
      : [GET_PROMPT, { name: step.prompt, arguments: step.input ?? {} }];
  return { tool: read.name, read, input, as, answers, expect };
}

/** A test's own calls, without those of the tests that it runs. */
export const callsOf = ({ steps, cleanup = [] }: Test): ReturnType<typeof asCall>[] =>
  [...steps, ...cleanup].filter(isRequest).map(asCall);

/** The tools that a server must have for these calls. */
export const toolNamesOf = (calls: ReturnType<typeof asCall>[]): string[] => [
  ...new Set(calls.flatMap(({ tool, read }) => (read ? [] : tool))),
];
