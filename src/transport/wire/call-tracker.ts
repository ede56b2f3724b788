import { messageOf } from '../../util/errors.js';
import { newId } from '../../util/ids.js';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { asksForInput, failed, notesOf, outcomeOfReply } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import type { Outcome, ToolAnnotations } from '../../model/types.js';
import { type CallLog, CallLogs, logMessageOf } from './call-logs.js';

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
  started(call: TrackedCall): void;
  ended(call: TrackedCall, outcome: Outcome, durationMs: number): void;
}

interface OpenRequest {
  method: unknown;
  call?: TrackedCall;
  /** Whether it was sent on 2026-07-28. */
  isModern: boolean;
}

const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** A batch's messages, or the one message. */
const messagesOf = (message: unknown): JsonObject[] => [message].flat().filter(isObject);

/** The handshake names a peer at the top level; 2026-07-28 does so in every message's `_meta`. */
function peerName(body: JsonObject, key: 'clientInfo' | 'serverInfo', isHandshake: boolean): string | undefined {
  const { name } = fieldsOf(fieldsOf(body._meta)[`io.modelcontextprotocol/${key}`] ?? (isHandshake && body[key]));
  return typeof name === 'string' && name ? name : undefined;
}

/** Finds the tool calls in someone else's JSON-RPC traffic, in either protocol era. It only reads. */
export class CallTracker {
  private who: Identity = {};
  private readonly annotations = new Map<unknown, ToolAnnotations | undefined>();
  /** The client's unanswered requests, by id as JSON text. The server's own ids are another series. */
  private readonly requests = new Map<string, OpenRequest>();
  private readonly running = new Map<TrackedCall, CallLog>();
  private readonly logs = new CallLogs();
  /** Calls that have their reply, and may still get stderr. */
  private readonly held: (() => void)[] = [];
  /** Calls that got `input_required`, each with the state that its retry must echo. */
  private readonly awaitingRetry = new Map<TrackedCall, unknown>();

  /**
   * `now` lets a caller that reads the traffic later give each message its true time. With `hasStderr`, an ended call
   * is held until `settle`.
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
      const call = method === 'tools/call' ? this.start(params) : undefined;
      const isModern = 'io.modelcontextprotocol/protocolVersion' in fieldsOf(params._meta);
      this.requests.set(stringifyJson(id), { method, call, isModern });
    }
  }

  /** `text` is what the message was parsed from, where that is known. */
  fromServer(message: JsonObject | JsonObject[], text?: string): void {
    const source = text === undefined ? undefined : new JsonText(text);
    const sources = Array.isArray(message) ? source?.items() : [source];
    for (const [index, reply] of [message].flat().entries()) {
      if (!isObject(reply)) continue;
      this.logs.addMessage(logMessageOf(reply));
      const request = reply.method === undefined && this.take(reply.id);
      if (!request) continue;
      const { method, call, isModern } = request;
      const result = fieldsOf(reply.result);
      const isHandshake = method === 'initialize' || method === 'server/discover';
      this.identify('serverName', peerName(result, 'serverInfo', isHandshake));
      if (method === 'tools/list') {
        for (const { name, annotations } of messagesOf(result.tools)) {
          // A copy, since the host owns the message and may change it.
          this.annotations.set(name, isObject(annotations) ? { ...annotations } : undefined);
        }
      } else if (call && asksForInput(reply)) this.awaitingRetry.set(call, result.requestState);
      else if (call) {
        const resultText = sources?.[index]?.get('result')?.text;
        const outcome = outcomeOfReply({ result: reply.result, error: reply.error, resultText });
        this.finish(call, checkResult(outcome, isModern));
      }
    }
  }

  get wantsStderr(): boolean {
    return this.running.size + this.held.length > 0;
  }

  fromStderr(line: string): void {
    this.logs.addStderr(line);
  }

  /** Ends the calls that were held for late stderr. */
  settle(): void {
    for (const end of this.held.splice(0)) end();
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
    for (const call of [...this.running.keys()]) this.finish(call, failed('connection-lost', reason));
    this.settle();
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
    const call = { id: newId(), toolName, input, annotations: this.annotations.get(name), startedAt: this.now() };
    this.settle();
    this.running.set(call, this.logs.start());
    this.events.started(call);
    return call;
  }

  private take(id: unknown): OpenRequest | undefined {
    const key = stringifyJson(id);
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
    this.held.push(() => {
      this.logs.end(log);
      this.events.ended(call, { ...outcome, ...notesOf({ logs: log.text }) }, durationMs);
    });
    if (!this.hasStderr) this.settle();
  }
}
