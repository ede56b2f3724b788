import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Tool } from '../types.js';

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

/** A tool's `execution.taskSupport`, from protocol revision 2025-11-25. */
export function taskSupportOf(tool: Tool): unknown {
  const { execution } = tool as { execution?: unknown };
  return isObject(execution) && execution.taskSupport;
}

/** Whether a call goes as a task unless the user says otherwise. Undefined where there is no choice. */
export function usualTaskChoice(tool: Tool, { extensions, tasks }: JsonObject): boolean | undefined {
  if (tasks) return taskSupportOf(tool) === 'optional' ? false : undefined;
  return isObject(extensions) && TASKS_EXTENSION in extensions ? true : undefined;
}
