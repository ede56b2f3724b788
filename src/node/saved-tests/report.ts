import { formatDuration } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { mismatchDiff } from '../../model/saved-tests/mismatch-diff.js';
import { stepLabel } from '../../model/saved-tests/runner.js';
import type { Mismatch, StepResult, TestRun } from '../../model/saved-tests/types.js';

/** How one test of a `test` command ended. A file that cannot be read has no steps. */
export interface Verdict extends Pick<TestRun, 'status' | 'message' | 'duration_ms' | 'steps'> {
  id: string;
  name: string;
}

const MARKS = { passed: 'PASS ', failed: 'FAIL ', error: 'ERROR', skipped: 'SKIP ' };

/** Spells out what a terminal would obey and XML forbids: control characters, lone surrogates and non-characters. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (char) => {
    return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export const indent = (text: string, width: number): string => text.replace(/^/gm, ' '.repeat(width));

export function stepLine(result: StepResult): string {
  const time = result.duration_ms === undefined ? '' : `  ${formatDuration(result.duration_ms)}`;
  return `${MARKS[result.status]} ${stepLabel(result)}${time}`;
}

export const verdictLine = ({ status, id, duration_ms }: Verdict): string =>
  `${MARKS[status]} ${id}  ${formatDuration(duration_ms)}`;

function mismatchLines(mismatch: Mismatch): string[] {
  const diff = mismatchDiff(mismatch);
  return diff.length ? [mismatch.message, '(- expected, + actual)', ...diff] : [mismatch.message];
}

/** Why a test did not pass, in full. */
export function explain({ message = '', steps }: Verdict): string {
  const step = steps.find(({ failures }) => failures);
  if (!step?.failures) return message;
  const diffsOutput = step.failures.some(({ check }) => check === 'equals');
  return [
    stepLabel(step),
    `Input: ${stringifyJson(step.input)}`,
    ...(diffsOutput ? [] : [`Output: ${step.output}`]),
    ...step.failures.flatMap(mismatchLines),
  ].join('\n');
}

export const countOf = (verdicts: Verdict[], wanted: Verdict['status']): number =>
  verdicts.filter(({ status }) => status === wanted).length;
