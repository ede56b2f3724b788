import { formatDuration, oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { mismatchDiff } from '../../model/saved-tests/mismatch-diff.js';
import { hasFailed, stepLabel } from '../../model/saved-tests/runner.js';
import type { Mismatch, StepResult, TestRun } from '../../model/saved-tests/types.js';

/** How one test of a `test` command ended. A file that cannot be read has no steps. */
export interface Verdict extends Pick<TestRun, 'status' | 'message' | 'note' | 'duration_ms' | 'steps'> {
  id: string;
  name: string;
  /** It passes since `--update` changed it. */
  isUpdated?: boolean;
  /** Those that it holds or has sent. Its name may hold them too. */
  secrets?: string[];
}

const MARKS = { passed: 'PASS ', failed: 'FAIL ', error: 'ERROR', skipped: 'SKIP ' };

export const indent = (text: string, width: number): string => text.replace(/^/gm, ' '.repeat(width));

export function stepLine(result: StepResult): string {
  const time = result.duration_ms === undefined ? '' : `  ${formatDuration(result.duration_ms)}`;
  return `${MARKS[result.status]} ${stepLabel(result)}${time}${result.warning ? `\n      Warning: ${result.warning}` : ''}`;
}

export const verdictLine = ({ status, id, duration_ms }: Verdict): string =>
  `${MARKS[status]} ${id}  ${formatDuration(duration_ms)}`;

export function mismatchLines(mismatch: Mismatch): string[] {
  const diff = mismatchDiff(mismatch);
  return diff.length ? [mismatch.message, '(- expected, + actual)', ...diff] : [mismatch.message];
}

function explainStep(step: StepResult): string[] {
  const { failures = [], input, output, error, logs } = step;
  const diffsOutput = failures.some((failure) => failure.check !== 'structured' && mismatchDiff(failure).length);
  const namesPlaces = failures.length > 0 && failures.every(({ check }) => ['like', 'at', 'schema'].includes(check));
  return [
    error ? `${stepLabel(step)}: ${error}` : stepLabel(step),
    ...(input === undefined ? [] : [`Input: ${stringifyJson(input)}`]),
    ...(diffsOutput || output === undefined ? [] : [`Output: ${namesPlaces || error ? oneLine(output, 300) : output}`]),
    ...failures.flatMap(mismatchLines),
    ...(logs ? ["The server's logs:", indent(logs, 2)] : []),
  ];
}

/** Why a test did not pass, in full. */
export function explain({ message = '', steps }: Verdict): string {
  return steps.filter(hasFailed).flatMap(explainStep).join('\n') || message;
}

export const countOf = (verdicts: Verdict[], wanted: Verdict['status']): number =>
  verdicts.filter(({ status }) => status === wanted).length;
