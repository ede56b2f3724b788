import { Emitter } from '../../util/emitter.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Tool } from '../../model/types.js';
import type { Answer } from '../connection/requests.js';
import type { RequestOptions } from '../types.js';

type Send = (method: string, params: JsonObject, options: RequestOptions) => Promise<Answer>;

const POLL_MS = { least: 250, usual: 1000, most: 10_000 };

export function runsOnlyAsTask(tool: Tool): boolean {
  const { execution } = tool as { execution?: unknown };
  return isObject(execution) && execution.taskSupport === 'required';
}

const resultOf = (answer: Answer): JsonObject =>
  'reply' in answer && isObject(answer.reply.result) ? answer.reply.result : {};

/**
 * Follows the 2025-11-25 task that a call created, to the tool's result. `tasks/result` waits for that, and carries
 * the server's questions; polling beside it gives the progress, which keeps the wait from timing out.
 */
export async function followTask(created: Answer, send: Send, options: RequestOptions): Promise<Answer> {
  const { task } = resultOf(created);
  if (!isObject(task) || typeof task.taskId !== 'string') return created;
  const params = { taskId: task.taskId };
  const interval = Math.min(Math.max(Number(task.pollInterval) || POLL_MS.usual, POLL_MS.least), POLL_MS.most);
  const polling = new AbortController();
  const signsOfLife = new Emitter();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const poll = async (): Promise<void> => {
    const { status, statusMessage } = resultOf(await send('tasks/get', params, { signal: polling.signal }));
    if (polling.signal.aborted || (status !== 'working' && status !== 'input_required')) return;
    signsOfLife.emit();
    if (typeof statusMessage === 'string') options.onProgress?.({ progress: 0, message: statusMessage });
    timer = setTimeout(poll, interval);
  };
  timer = setTimeout(poll, POLL_MS.least);
  const answer = await send('tasks/result', params, { ...options, signsOfLife });
  polling.abort();
  clearTimeout(timer);
  // Giving up the wait does not stop the task. The reply to this shows in the log.
  if ('outcome' in answer) void send('tasks/cancel', params, {});
  return answer;
}
