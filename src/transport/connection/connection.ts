import './without-eval.js';
import { Client, LOG_LEVEL_META_KEY, type Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { failed, outcomeOfReply, readRpcError } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import { APP_MIME_TYPE, APPS_EXTENSION } from '../../model/definitions/app.js';
import { PRODUCT } from '../../model/product.js';
import type { Outcome, Tool } from '../../model/types.js';
import { ConnectionLogs } from './connection-logs.js';
import { Clocks, LONGEST_TIMER_MS } from './deadline.js';
import { connectFailure, RpcError } from './failures.js';
import { type Approach, Handshake, HANDSHAKE_TIMEOUT_MS } from './handshake.js';
import { hostedHttpLink, httpLink } from '../links/http-link.js';
import type { Link, LinkEvents } from '../links/link.js';
import { listAll } from './listing.js';
import { checkOutput } from '../features/output-check.js';
import { paramHeaderFault, paramHeaders } from '../features/param-headers.js';
import { acceptQuestions, offerRequiredUrls, patiently, withdrawable } from '../features/questions.js';
import { type Answer, Requests } from './requests.js';
import { stdioLink } from '../links/stdio-link.js';
import { Subscriptions, type Unsubscribe } from '../features/subscriptions.js';
import { transportLink } from '../links/transport-link.js';
import { followTask, runsOnlyAsTask } from '../features/tasks.js';
import {
  type ConnectionHooks,
  LIST_METHODS,
  type Listing,
  type ListKind,
  type RequestOptions,
  type ServerInfo,
  type ServerTarget,
  type Traffic,
} from '../types.js';
import { Wire } from '../wire/wire.js';

export { RpcError };

const METHOD_NOT_FOUND = -32601;
/** For requests that a server answers without doing any work. */
const SHORT_WAIT = { timeoutMs: 10_000 };

async function openLink(target: ServerTarget, sse: boolean, events: LinkEvents): Promise<Link> {
  const { hosted, transport } = target;
  if (hosted) return hosted.kind === 'stdio' ? stdioLink(hosted.open, events) : hostedHttpLink(hosted, sse, events);
  return transport ? transportLink((await transport()) as Transport, events) : httpLink(target, sse, events);
}

/** A live connection to one server, in either protocol era. Loading this module loads the MCP client. */
export class Connection {
  private readonly clocks = new Clocks();
  /** Aborts, with a `ConnectionError`, when the connection ends for any reason. */
  private readonly life = new AbortController();
  private readonly logs = new ConnectionLogs();
  private readonly client: Client;
  private readonly handshake: Handshake;
  private readonly wire: Wire;
  private readonly requests: Requests;
  private readonly subscriptions: Subscriptions;
  private link?: Link;
  private connected = false;
  private closing?: Promise<void>;
  private loss?: ConnectionError;

  /** Connects, or throws a `ConnectionError`. */
  static async open(target: ServerTarget, hooks: ConnectionHooks = {}): Promise<Connection> {
    const hasUrl = target.hosted ? target.hosted.kind === 'http' : !target.transport;
    let approach: Approach | undefined = 'probe';
    let failure: ConnectionError | undefined;
    while (approach) {
      const attempt: Connection = new Connection(hooks, approach);
      try {
        return await attempt.connect(target);
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        // HTTP+SSE is a guess, so its failure counts only if the server turned out to speak it.
        if (approach !== 'sse' || attempt.link?.spokeSse?.() || (attempt.loss && !attempt.handshake.timedOut))
          failure = error;
        approach = attempt.handshake.next(error, hasUrl);
      }
    }
    throw failure;
  }

  private constructor(
    private readonly hooks: ConnectionHooks,
    approach: Approach,
  ) {
    const { onNotification, onRequest, handshakeTimeoutMs = HANDSHAKE_TIMEOUT_MS } = hooks;
    this.client = new Client(PRODUCT, { versionNegotiation: { mode: approach.endsWith('probe') ? 'auto' : 'legacy' } });
    // Also where no app is shown: a server may list other tools for such a client, and all must see the same ones.
    this.client.registerCapabilities({ extensions: { [APPS_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] } } });
    this.client.fallbackNotificationHandler = async ({ method, params }) => onNotification?.(method, params ?? {});
    this.handshake = new Handshake(approach, this.clocks, handshakeTimeoutMs, (error) => this.lose(error));
    this.wire = new Wire(
      (traffic) => this.saw(traffic),
      (method, skip) => this.handshake.follow(method, skip),
    );
    this.requests = new Requests(this.client, this.wire, this.clocks, (text) => this.redact(text));
    this.subscriptions = new Subscriptions(this.client, this.life.signal, {
      request: (method, params) => this.request(method, params),
      notify: (method, params) => onNotification?.(method, params),
      failed: (error) => this.lose(this.explain(error)),
    });
    if (onRequest) acceptQuestions(this.client, patiently(onRequest, this.clocks, this.requests));
  }

  get info(): ServerInfo {
    const { name, title, version } = this.client.getServerVersion() ?? {};
    return {
      name,
      title,
      version,
      protocolVersion: this.client.getNegotiatedProtocolVersion(),
      capabilities: this.client.getServerCapabilities() ?? {},
      instructions: this.client.getInstructions(),
    };
  }

  /** Hides this connection's header values and URL credentials in a text. */
  redact(text: string): string {
    return this.link?.redact(text) ?? text;
  }

  /** Calls a tool once, never again. Resolves however the call ends. */
  async callTool(tool: Tool, args: JsonObject, options: RequestOptions = {}): Promise<Outcome> {
    const hasHeaders = this.isModern && this.link?.transport.hasPerRequestStream;
    const fault = hasHeaders && paramHeaderFault(tool.inputSchema);
    if (fault) return failed('protocol-error', `Nothing was sent, since the server's inputSchema is faulty: ${fault}.`);
    const headers = hasHeaders ? paramHeaders(tool.inputSchema, args) : undefined;
    const asTask = !this.isModern && runsOnlyAsTask(tool);
    const identified = options.callId && { _meta: { 'mcp-inspector/callId': options.callId } };
    const params = { name: tool.name, arguments: args, ...(asTask && { task: {} }), ...identified };
    const outcome = await this.logs.during(async () => {
      const sent = await this.send('tools/call', params, options, headers);
      const answer = asTask ? await followTask(sent, (...request) => this.send(...request), options) : sent;
      return 'outcome' in answer ? answer.outcome : checkResult(outcomeOfReply(answer.reply), this.isModern);
    });
    return checkOutput(outcome, tool, this.hooks.stoppable);
  }

  /** Any other request. Resolves with the unvalidated result, or throws a `ConnectionError`. */
  async request(method: string, params: JsonObject = {}, options: RequestOptions = {}): Promise<JsonObject> {
    const answer = await this.send(method, params, options);
    if ('outcome' in answer) {
      const { failure, error } = answer.outcome;
      options.signal?.throwIfAborted();
      if (failure === 'protocol-error') throw new RpcError(error?.code, error?.message ?? '');
      throw new ConnectionError('unreachable', error?.message ?? '');
    }
    const { result, error } = answer.reply;
    if (error !== undefined && error !== null) {
      const { code, message } = readRpcError(error);
      throw new RpcError(code, `The server answered ${method} with error ${code ?? '(no code)'}: ${message}`);
    }
    if (isObject(result)) return result;
    throw new ConnectionError('invalid-response', `The server's result for ${method} is not an object.`);
  }

  /** Every page of a list. A server that has no such list gives an empty one. */
  async list<T = JsonObject>(kind: ListKind): Promise<Listing<T>> {
    try {
      return (await listAll(kind, (params) => this.request(LIST_METHODS[kind], params))) as Listing<T>;
    } catch (error) {
      const declared = kind !== 'resourceTemplates' && kind in this.info.capabilities;
      if (error instanceof RpcError && error.code === METHOD_NOT_FOUND && !declared) return { items: [], faults: [] };
      throw error;
    }
  }

  /** Updates reach `onNotification` as `notifications/resources/updated`, until the returned function is called. */
  subscribeResource(uri: string): Promise<Unsubscribe> {
    return this.subscriptions.followResource(uri).catch((error: unknown) => {
      if (error instanceof ConnectionError) throw error;
      throw new ConnectionError('invalid-response', `Cannot follow this resource: ${this.redact(messageOf(error))}`);
    });
  }

  /** One round trip, in milliseconds. Throws a `ConnectionError` when the server does not answer. */
  async ping(): Promise<number> {
    const start = performance.now();
    // 2026-07-28 has no ping. A server that knows neither method has answered all the same.
    await this.request(this.isModern ? 'server/discover' : 'ping', {}, SHORT_WAIT).catch((error: unknown) => {
      if (!(error instanceof RpcError && error.code === METHOD_NOT_FOUND)) throw error;
    });
    return performance.now() - start;
  }

  close(): Promise<void> {
    return (this.closing ??= Promise.resolve().then(async () => {
      const reason = this.loss?.message ?? 'The connection was closed before the server answered.';
      this.life.abort(this.loss ?? new ConnectionError('unreachable', reason));
      this.requests.failAll(reason);
      if (this.connected && !this.loss) await this.link?.farewell?.();
      await this.link?.transport.close();
      await this.link?.release?.();
    }));
  }

  private get isModern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  private get wantsLogs(): boolean {
    return Boolean(this.info.capabilities.logging);
  }

  private async send(
    method: string,
    params: JsonObject,
    options: RequestOptions,
    headers?: Record<string, string>,
  ): Promise<Answer> {
    // On 2026-07-28 each request asks for its own log messages.
    const logs = this.isModern &&
      this.wantsLogs && { _meta: { [LOG_LEVEL_META_KEY]: 'debug', ...(params._meta ?? {}) } };
    const answer = await this.requests.send(method, { ...params, ...logs }, options, headers);
    const { onRequest } = this.hooks;
    if (onRequest && 'reply' in answer && answer.reply.error) {
      const signal = AbortSignal.any([this.life.signal, options.signal ?? this.life.signal]);
      await offerRequiredUrls(answer.reply, withdrawable(onRequest), signal).catch((error: unknown) =>
        this.report(error),
      );
    }
    return answer;
  }

  private async connect(target: ServerTarget): Promise<this> {
    const { signal } = this.hooks;
    const abandon = (): void => this.lose(new ConnectionError('unreachable', 'Connecting was cancelled.', false));
    const ended = new Promise((resolve) => this.life.signal.addEventListener('abort', resolve));
    signal?.addEventListener('abort', abandon);
    try {
      if (signal?.aborted) abandon();
      // The SDK does not notice every ending, and a host's factory may never return.
      else await Promise.race([this.shakeHands(target), ended]);
      if (this.loss) throw this.loss;
      this.connected = true;
      return this;
    } catch (error) {
      this.handshake.end(error);
      const diagnosis = this.link?.diagnose?.();
      const failure = diagnosis
        ? new ConnectionError('handshake-failed', diagnosis)
        : (this.loss ?? this.explain(error));
      await this.close().catch((closeError: unknown) => this.report(closeError));
      throw failure;
    } finally {
      signal?.removeEventListener('abort', abandon);
    }
  }

  private async shakeHands(target: ServerTarget): Promise<void> {
    this.logs.hasStderr = target.hosted?.kind === 'stdio';
    this.link = await openLink(target, this.handshake.approach === 'sse', {
      text: (text, parsed) => this.wire.sawText(text, parsed),
      traffic: (traffic) => this.saw(traffic),
      waitForUser: (action) => this.clocks.waitForUser(action),
      lost: (reason, { unreachable, permanent } = {}) =>
        this.lose(
          new ConnectionError(unreachable ? 'unreachable' : 'handshake-failed', reason, !!unreachable && !permanent),
        ),
    });
    if (this.closing) return this.link.transport.close();
    let shook = false;
    const transport = this.wire.wrap(this.link.transport, {
      error: (error) => this.report(error),
      closed: () => shook && this.lose(new ConnectionError('unreachable', 'The connection closed.')),
    });
    await this.client.connect(transport, { timeout: LONGEST_TIMER_MS });
    shook = true;
    this.handshake.end();
    // A server is usable without either of these, so a refusal is only logged.
    const extras = [
      this.hooks.onNotification && this.subscriptions.followLists(),
      !this.isModern && this.wantsLogs && this.request('logging/setLevel', { level: 'debug' }, SHORT_WAIT),
    ];
    for (const extra of await Promise.allSettled(extras)) if (extra.status === 'rejected') this.report(extra.reason);
  }

  private saw(traffic: Traffic): void {
    this.logs.saw(traffic);
    this.hooks.onTraffic?.(traffic);
  }

  private explain(error: unknown): ConnectionError {
    return connectFailure(error, (text) => this.redact(text));
  }

  private lose(error: ConnectionError): void {
    if (this.closing) return;
    this.loss = error;
    this.close().catch((closeError: unknown) => this.report(closeError));
    if (this.connected) this.hooks.onLost?.(error.message);
  }

  private report(error: unknown): void {
    // Closing aborts the open streams, which is no fault.
    if (this.closing && error instanceof Error && error.name === 'AbortError') return;
    this.hooks.onTraffic?.({ kind: 'error', text: this.redact(messageOf(error)) });
  }
}
