import { runInNewContext } from 'node:vm';
import type { Find } from '../model/calls/select.js';
import { runTask, type Stoppable, type TaskName } from '../model/stoppable.js';
import { timeLimitMs } from '../util/stopping.js';
import { hasCode } from './system.js';
import { judgeOutput, type OutputJudge } from '../model/schema/output-schema.js';

/** `node:vm` is here for its timeout, which interrupts a backtracking pattern. The arguments are data, never code. */
function runInVmNow(name: TaskName, args: unknown[]): unknown {
  try {
    return runInNewContext('run()', { run: () => runTask(name, args) }, { timeout: timeLimitMs(args) });
  } catch (error) {
    if (hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) return 'timeout';
    throw error;
  }
}

export const runInVm: Stoppable = async (name, ...args) => runInVmNow(name, args) as never;
export const locateInVm: Find = (...args) => runInVmNow('locate', args) as ReturnType<Find>;

export const judgeInVm: OutputJudge = (schema, data) => judgeOutput(schema, data, runInVm);
