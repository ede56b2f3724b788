import { fieldsOf } from '../../transport/wire/messages.js';
import { taskIn } from '../../transport/wire/task-state.js';
import { newId } from '../../util/ids.js';
import type { JsonObject } from '../../util/json/json.js';

/** The calls that a stdio server has answered with a task, and still works on. */
export class RunningTasks {
  /** With the `_meta` of its call, which a 2026-07-28 server needs on every request. */
  private readonly running = new Map<string, unknown>();
  private isPageGone = false;

  constructor(private readonly onChange: (taskId: string, isRunning: boolean) => void) {}

  noteReply({ method, params }: JsonObject, { result }: JsonObject): void {
    const { taskId, _meta } = fieldsOf(params);
    const task = method === 'tools/call' ? taskIn(fieldsOf(result)) : undefined;
    if (task) {
      this.running.set(task.taskId, _meta);
      this.onChange(task.taskId, true);
    }
    const { status } = fieldsOf(result);
    const goesOn =
      method === 'tasks/get' && (status === 'working' || (status === 'input_required' && !this.isPageGone));
    if (typeof taskId === 'string' && method !== 'tasks/update' && !goesOn && this.running.delete(taskId))
      this.onChange(taskId, false);
  }

  /** The requests that show whether they have ended, once no page sends those. */
  polls(): JsonObject[] {
    this.isPageGone = true;
    return [...this.running].map(([taskId, _meta]) => ({
      jsonrpc: '2.0',
      id: newId(),
      method: 'tasks/get',
      params: { taskId, _meta },
    }));
  }
}
