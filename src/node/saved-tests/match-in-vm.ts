import { runInNewContext } from 'node:vm';
import { MATCH_LIMIT_MS, type Matcher } from '../../model/saved-tests/expectations.js';

/** `node:vm` is here for its timeout, which interrupts a backtracking pattern. The pattern is data, never code. */
export const matchInVm: Matcher = async (pattern, text) => {
  try {
    return runInNewContext('new RegExp(pattern).test(text)', { pattern, text }, { timeout: MATCH_LIMIT_MS }) as boolean;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'timeout';
    throw error;
  }
};
