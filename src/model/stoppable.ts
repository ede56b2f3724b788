import { locate } from '../util/json/locate.js';
import { validateWhole } from './schema/validation.js';

/** Work that a regular expression from a server or a test file can keep busy for years. Plain data in and out. */
export const TASKS = {
  match: (pattern: string, text: string): boolean => new RegExp(pattern).test(text),
  validate: validateWhole,
  locate,
};

type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;

/** Runs a task where it is stopped after `timeLimitMs`. Rejects as the task does, or with a `CannotStopError`. */
export type Stoppable = <Name extends TaskName>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
) => Promise<ReturnType<Tasks[Name]> | 'timeout'>;

export const runTask = (name: TaskName, args: unknown[]): unknown => Reflect.apply(TASKS[name], undefined, args);
