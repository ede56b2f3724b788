import { runInNewContext } from 'node:vm';
import { matcherOver, PATTERN_LIMIT_MS, type TestStoppably } from '../../util/patterns.js';

/** `node:vm` is here for its timeout, which interrupts a backtracking pattern. The pattern is data, never code. */
export const testInVm: TestStoppably = async (jobs) => {
  try {
    const options = { timeout: PATTERN_LIMIT_MS };
    return runInNewContext('jobs.map(([pattern, text]) => pattern.test(text))', { jobs }, options) as boolean[];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'timeout';
    throw error;
  }
};

export const matchInVm = matcherOver(testInVm);
