import { messageOf } from '../../util/errors.js';
import { newId } from '../../util/ids.js';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { asksForInput, failed, outcomeOfReply } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import type { Outcome, Tool, ToolAnnotations } from '../../model/types.js';
import { type CallLog, CallLogs, logMessageOf } from './call-logs.js';
import { fieldsOf, idKey, messagesOf } from './messages.js';
import { outcomeOfTask, taskIn } from './task-state.js';
import { notesOf } from '../../model/calls/call-codec.js';

export interface TrackedCall {
  id: string;
  toolName: string;
  /** The arguments, as JSON text. */
  input: string;
  annotations?: ToolAnnotations;
  startedAt: number;
}

export interface Identity {
  clientName?: string;
  serverName?: string;
}

export interface TrackerEvents {
  /** A name became known. `who` holds all that is known so far. */
  identified(who: Identity): void;
  /** The client was given a page of tools. These are all the pages that it has so far, and are the host's own objects. */
  listed?(tools: Tool[]): void;
  started(call: TrackedCall): void;
  /** `tool` has the `outputSchema` that was last listed. */
  ended(call: TrackedCall, outcome: Outcome, durationMs: number, tool: Tool): void;
}

interface OpenRequest {
  method: unknown;
  call?: TrackedCall;
  /** Whether it was sent on 2026-07-28. */
  isModern: boolean;
  taskId?: unknown;
  cursor?: unknown;
}

/** A call that goes on as a task. */
interface OpenTask {
  call: TrackedCall;
  isModern: boolean;
  /** How it ends, unless the client still fetches a result. */
  ending?: Outcome;
}

/** The handshake names a peer at the top level; 2026-07-28 does so in every message's `_meta`. */
function peerName(body: JsonObject, key: 'clientInfo' | 'serverInfo', isHandshake: boolean): string | undefined {
  const { name } = fieldsOf(fieldsOf(body._meta)[`io.modelcontextprotocol/${key}`] ?? (isHandshake && body[key]));
  return typeof name === 'string' && name ? name : undefined;
}

/** Finds the tool calls in someone else's JSON-RPC traffic, in either protocol era. It only reads. */
export class CallTracker {
  private who: Identity = {};
  private readonly tools = new Map<unknown, Pick<Tool, 'annotations' | 'outputSchema'>>();
  private listed = new Map<unknown, Tool>();
  private readonly tasks = new Map<unknown, OpenTask>();
  /** The client's unanswered requests, by id as JSON text. The server's own ids are another series. */
  private readonly requests = new Map<string, OpenRequest>();
  private readonly running = new Map<TrackedCall, CallLog>();
  private readonly logs = new CallLogs();
  /** Calls that have their reply, and may still get stderr. */
  private readonly awaitingStderr: (() => void)[] = [];
  /** Calls that got `input_required`, each with the state that its retry must echo. */
  private readonly awaitingRetry = new Map<TrackedCall, unknown>();

  /**
   * `now` lets a caller that reads the traffic later give each message its true time. With `hasStderr`, an ended call
   * is held until `flush`.
   */
  constructor(
    private readonly events: TrackerEvents,
    private readonly now: () => number = Date.now,
    private readonly hasStderr = false,
  ) {}

  fromClient(message: JsonObject | JsonObject[]): void {
    for (const { id, method, params: given } of messagesOf(message)) {
      const params = fieldsOf(given);
      if (method === 'notifications/cancelled') this.end(params.requestId, { status: 'cancelled' });
      if (id === undefined || method === undefined) continue;
      this.identify('clientName', peerName(params, 'clientInfo', method === 'initialize'));
      if (!String(method).startsWith('tasks/')) this.endAbandonedTasks();
      const call = method === 'tools/call' ? this.start(params) : undefined;
      const isModern = 'io.modelcontextprotocol/protocolVersion' in fieldsOf(params._meta);
      this.requests.set(stringifyJson(id), { method, call, isModern, taskId: params.taskId, cursor: params.cursor });
    }
  }

  /** `text` is what the message was parsed from, where that is known. */
  fromServer(message: JsonObject | JsonObject[], text?: string): void {
    const source = text === undefined ? undefined : new JsonText(text);
    const sources = Array.isArray(message) ? source?.items() : [source];
    for (const [index, reply] of [message].flat().entries()) {
      if (!isObject(reply)) continue;
      this.logs.addMessage(logMessageOf(reply));
      if (String(reply.method).startsWith('notifications/tasks'))
        this.sawTask(reply.params, sources?.[index]?.get('params'));
      const request = reply.method === undefined && this.take(reply.id);
      if (!request) continue;
      const { method, call, isModern, taskId } = request;
      const result = fieldsOf(reply.result);
      const task = this.tasks.get(taskId);
      const created = call && taskIn(result);
      const resultSource = (): JsonText | undefined => sources?.[index]?.get('result');
      const isHandshake = method === 'initialize' || method === 'server/discover';
      this.identify('serverName', peerName(result, 'serverInfo', isHandshake));
      if (method === 'tools/list') {
        if (Array.isArray(result.tools)) this.sawTools(result.tools, request.cursor);
        for (const { name, annotations, outputSchema } of messagesOf(result.tools)) {
          // A copy, since the host owns the message and may change it.
          const tool = { annotations: isObject(annotations) ? { ...annotations } : undefined, outputSchema };
          this.tools.set(name, tool as Tool);
        }
      } else if (call && asksForInput(reply)) this.awaitingRetry.set(call, result.requestState);
      else if (call && created) this.tasks.set(created.taskId, { call, isModern });
      else if (task && method === 'tasks/get') this.sawTask(result, resultSource());
      else if (task && method === 'tasks/cancel' && !reply.error) {
        task.ending = { status: 'cancelled' };
        this.sawTask(result);
      } else {
        const answered = method === 'tasks/result' ? task?.call : call;
        if (!answered) continue;
        const errorSource = reply.error ? sources?.[index]?.get('error') : undefined;
        const outcome = outcomeOfReply({
          result: reply.result,
          error: reply.error,
          resultText: resultSource()?.text,
          errorSource,
        });
        // An error here may be a gateway's, after which the client asks again.
        if (task && reply.error) task.ending = outcome;
        else this.finish(answered, checkResult(outcome, isModern));
      }
    }
  }

  get wantsStderr(): boolean {
    return this.running.size + this.awaitingStderr.length > 0;
  }

  fromStderr(line: string): void {
    this.logs.addStderr(line);
  }

  /** Ends the calls that were held for late stderr. */
  flush(): void {
    for (const end of this.awaitingStderr.splice(0)) end();
  }

  /** The transport refused a message from the client. */
  sendFailed(message: JsonObject | JsonObject[], error: unknown): void {
    // The SDK's HTTP errors carry the status as `status` (2.x) or `code` (1.x): the server did answer.
    const { status, code } = fieldsOf(error);
    const failure = Number(status ?? code) >= 300 ? 'protocol-error' : 'connection-lost';
    this.endRequests(message, failed(failure, messageOf(error)));
  }

  /** The client aborted a request's stream, which is how 2026-07-28 cancels over HTTP. */
  cancelled(message: JsonObject | JsonObject[]): void {
    this.endRequests(message, { status: 'cancelled' });
  }

  closed(reason = 'The connection closed before the server replied.'): void {
    this.requests.clear();
    this.endAbandonedTasks();
    for (const call of [...this.running.keys()]) this.finish(call, failed('connection-lost', reason));
    this.flush();
  }

  private sawTools(page: unknown[], cursor: unknown): void {
    if (cursor === undefined || cursor === null) this.listed = new Map();
    for (const tool of messagesOf(page)) {
      if (typeof tool.name === 'string') this.listed.set(tool.name, { ...tool, name: tool.name });
    }
    this.events.listed?.([...this.listed.values()]);
  }

  private sawTask(state: unknown, source?: JsonText): void {
    const task = this.tasks.get(fieldsOf(state).taskId);
    const outcome = task && outcomeOfTask(fieldsOf(state), task.isModern, source);
    if (!outcome) return;
    if (task.isModern || outcome.status === 'cancelled') this.finish(task.call, outcome);
    else task.ending = outcome;
  }

  private endAbandonedTasks(): void {
    for (const { call, ending } of [...this.tasks.values()]) if (ending) this.finish(call, ending);
  }

  private identify(key: keyof Identity, name: string | undefined): void {
    if (name && !this.who[key]) this.events.identified((this.who = { ...this.who, [key]: name }));
  }

  private start({ name, arguments: args = {}, inputResponses, requestState }: JsonObject): TrackedCall {
    const toolName = typeof name === 'string' && name ? name : '(no name)';
    const input = stringifyJson(args);
    if (inputResponses !== undefined || requestState !== undefined) {
      for (const [call, state] of this.awaitingRetry) {
        if (call.toolName !== toolName || call.input !== input || state !== requestState) continue;
        this.awaitingRetry.delete(call);
        return call;
      }
    }
    const call = {
      id: newId(),
      toolName,
      input,
      annotations: this.tools.get(name)?.annotations,
      startedAt: this.now(),
    };
    this.flush();
    this.running.set(call, this.logs.start());
    this.events.started(call);
    return call;
  }

  private take(id: unknown): OpenRequest | undefined {
    const key = this.requests.has(stringifyJson(id)) ? stringifyJson(id) : idKey(id);
    const request = this.requests.get(key);
    this.requests.delete(key);
    return request;
  }

  private endRequests(message: unknown, outcome: Outcome): void {
    for (const { id, method } of messagesOf(message)) if (method !== undefined) this.end(id, outcome);
  }

  private end(id: unknown, outcome: Outcome): void {
    const call = this.take(id)?.call;
    if (call) this.finish(call, outcome);
  }

  private finish(call: TrackedCall, outcome: Outcome): void {
    const log = this.running.get(call);
    if (!log) return;
    const durationMs = Math.max(0, this.now() - call.startedAt);
    log.isRunning = false;
    this.running.delete(call);
    this.awaitingRetry.delete(call);
    for (const [taskId, task] of this.tasks) if (task.call === call) this.tasks.delete(taskId);
    const tool = { ...this.tools.get(call.toolName), name: call.toolName };
    this.awaitingStderr.push(() => {
      this.logs.end(log);
      this.events.ended(call, { ...outcome, ...notesOf({ logs: log.text }) }, durationMs, tool);
    });
    if (!this.hasStderr) this.flush();
  }
}
