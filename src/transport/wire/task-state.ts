import { failed, outcomeOfReply } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import type { Outcome } from '../../model/types.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { JsonText } from '../../util/json/text.js';

/** The task that a tool's result started, in either protocol era. */
export function taskIn(result: unknown): (JsonObject & { taskId: string }) | undefined {
  const task = isObject(result) && (result.resultType === 'task' ? result : result.task);
  return isObject(task) && typeof task.taskId === 'string' ? { ...task, taskId: task.taskId } : undefined;
}

/** How a task has ended, if its state tells. Before 2026-07-28 a result comes only from `tasks/result`. */
export function outcomeOfTask(task: JsonObject, isModern: boolean, source?: JsonText): Outcome | undefined {
  const { status, statusMessage, result, error } = task;
  if (status === 'cancelled') return { status: 'cancelled' };
  if (status === 'failed') {
    const reason = typeof statusMessage === 'string' ? statusMessage : 'It gave no reason.';
    return error ? outcomeOfReply({ error }) : failed('protocol-error', `The server's task failed. ${reason}`);
  }
  if (status !== 'completed' || !isModern) return undefined;
  const outcome = outcomeOfReply({ result, resultText: source?.get('result')?.text });
  // A result inside a task needs no `resultType` of its own.
  const checked = checkResult({ ...outcome, result: isObject(result) && { resultType: 'complete', ...result } }, true);
  return { ...checked, result };
}
