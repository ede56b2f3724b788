import { runInNewContext } from 'node:vm';
import { locate } from '../util/json/locate.js';
import type { Find } from '../model/calls/select.js';

const LIMIT_MS = 5000;

/** A JSONPath's filter can hold a pattern that never ends. `node:vm` is here for its timeout. */
export const locateInVm: Find = (path, json) => {
  try {
    return runInNewContext('find()', { find: () => locate(path, json) }, { timeout: LIMIT_MS }) as ReturnType<Find>;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'timeout';
    throw error;
  }
};
