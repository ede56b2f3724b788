import { locate } from '../util/json/locate.js';
import { validateWhole } from './schema/validation.js';

/** Tasks that an untrusted regular expression can hang. Arguments and results are plain data, for a worker. */
export const TASKS = {
  match: (pattern: string, text: string): boolean => new RegExp(pattern).test(text),
  validate: validateWhole,
  locate,
};

type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;

/** Runs a task under `timeLimitMs`. Rejects as the task does, or with a `CannotStopError`. */
export type Stoppable = <Name extends TaskName>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
) => Promise<ReturnType<Tasks[Name]> | 'timeout'>;

export const runTask = (name: TaskName, args: unknown[]): unknown => Reflect.apply(TASKS[name], undefined, args);
