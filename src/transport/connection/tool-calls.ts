import { failed, outcomeOfReply } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import { paramHeaderFault } from '../../model/definitions/header-marks.js';
import { TASKS_EXTENSION, taskSupportOf } from '../../model/servers/task-support.js';
import type { Outcome, Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject, stringifyJson, withPlainSpelling } from '../../util/json/json.js';
import { paramHeaders } from '../features/param-headers.js';
import { followTask, type TaskHost } from '../features/tasks.js';
import type { RequestOptions } from '../types.js';
import type { Extras } from './requests.js';
import { isRead, outcomeOfRead, paramsOfRead } from '../../model/calls/reads.js';

/** Sends a connection's tool calls, and follows those that become tasks. */
export class ToolCalls {
  /** How many tasks are being followed. */
  tasks = 0;

  constructor(private readonly host: TaskHost & { hasHeaders(): boolean }) {}

  async call(tool: Tool, args: JsonObject, options: RequestOptions): Promise<Outcome> {
    if (isRead(tool)) {
      const answer = await this.host.send(tool.name, paramsOfRead(tool, args), options);
      return 'outcome' in answer ? answer.outcome : outcomeOfRead(tool, answer.reply);
    }
    const isModern = this.host.isModern();
    // On 2026-07-28 the server decides, if the request allows it.
    const asTask = isModern ? options.asTask !== false : Boolean(options.asTask) || taskSupportOf(tool) === 'required';
    const extras: Extras = { extensions: isModern && asTask ? { [TASKS_EXTENSION]: {} } : undefined };
    if (isModern && this.host.hasHeaders() && stringifyJson(tool.inputSchema ?? null).includes('x-mcp-header')) {
      const fault = paramHeaderFault(tool.inputSchema);
      if (fault)
        return failed('protocol-error', `Nothing was sent, since the server's inputSchema is faulty: ${fault}.`);
      extras.headers = paramHeaders(tool.inputSchema, withPlainSpelling(args));
    }
    const { callId, meta } = options;
    const identified = (callId || meta) && { _meta: { ...meta, ...(callId && { 'mcp-inspector/callId': callId }) } };
    const params = { name: tool.name, arguments: args, ...(asTask && !isModern && { task: {} }), ...identified };
    const answer = await this.host.send('tools/call', params, options, extras);
    if ('outcome' in answer) return answer.outcome;
    const { result } = answer.reply;
    const isTask = asTask && isObject(result) && (isModern ? result.resultType === 'task' : result.task);
    if (!isTask) return checkResult(outcomeOfReply(answer.reply), isModern);
    this.tasks++;
    try {
      return await followTask(result, this.host, options);
    } catch (error) {
      return failed(
        'connection-lost',
        `The server started a task, which was not followed: ${messageOf(error)}`,
        result,
      );
    } finally {
      this.tasks--;
    }
  }
}
