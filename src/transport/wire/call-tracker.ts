import { messageOf } from '../../util/errors.js';
import { newId } from '../../util/ids.js';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { asksForInput, failed, outcomeOfReply } from '../../model/calls/outcome.js';
import type { Outcome, ToolAnnotations } from '../../model/types.js';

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
  private readonly requests = new Map<string, { method: unknown; call?: TrackedCall }>();
  private readonly running = new Set<TrackedCall>();
  /** Calls that got `input_required`, each with the state that its retry must echo. */
  private readonly awaitingRetry = new Map<TrackedCall, unknown>();

  /** `now` lets a caller that reads the traffic later give each message its true time. */
  constructor(
    private readonly events: TrackerEvents,
    private readonly now: () => number = Date.now,
  ) {}

  fromClient(message: JsonObject | JsonObject[]): void {
    for (const { id, method, params: given } of messagesOf(message)) {
      const params = fieldsOf(given);
      if (method === 'notifications/cancelled') this.end(params.requestId, { status: 'cancelled' });
      if (id === undefined || method === undefined) continue;
      this.identify('clientName', peerName(params, 'clientInfo', method === 'initialize'));
      this.requests.set(stringifyJson(id), { method, call: method === 'tools/call' ? this.start(params) : undefined });
    }
  }

  fromServer(message: JsonObject | JsonObject[]): void {
    for (const reply of messagesOf(message)) {
      const request = reply.method === undefined && this.take(reply.id);
      if (!request) continue;
      const { method, call } = request;
      const result = fieldsOf(reply.result);
      const isHandshake = method === 'initialize' || method === 'server/discover';
      this.identify('serverName', peerName(result, 'serverInfo', isHandshake));
      if (method === 'tools/list') {
        for (const { name, annotations } of messagesOf(result.tools)) {
          // A copy, since the host owns the message and may change it.
          this.annotations.set(name, isObject(annotations) ? { ...annotations } : undefined);
        }
      } else if (call && asksForInput(reply)) this.awaitingRetry.set(call, result.requestState);
      else if (call) this.finish(call, outcomeOfReply(reply));
    }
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
    for (const call of [...this.running]) this.finish(call, failed('connection-lost', reason));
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
    this.running.add(call);
    this.events.started(call);
    return call;
  }

  private take(id: unknown): { method: unknown; call?: TrackedCall } | undefined {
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
    this.running.delete(call);
    this.awaitingRetry.delete(call);
    this.events.ended(call, outcome, Math.max(0, this.now() - call.startedAt));
  }
}
