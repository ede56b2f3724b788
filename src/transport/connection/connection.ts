import './without-eval.js';
import { Client, LOG_LEVEL_META_KEY, type Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { readRpcError } from '../../model/calls/outcome.js';
import { APP_MIME_TYPE, APPS_EXTENSION } from '../../model/definitions/app.js';
import { PRODUCT } from '../../model/product.js';
import type { Outcome, Tool } from '../../model/types.js';
import { ConnectionLogs } from './connection-logs.js';
import { Deadlines, LONGEST_TIMER_MS } from './deadline.js';
import { connectFailure, RpcError } from './failures.js';
import { Handshake, HANDSHAKE_TIMEOUT_MS } from './handshake.js';
import { HealthCheck } from './health.js';
import { hostedHttpLink, httpLink } from '../links/http-link.js';
import type { Link, LinkEvents } from '../links/link.js';
import { listAll } from './listing.js';
import { checkOutput } from '../features/output-check.js';
import { acceptQuestions, offerRequiredUrls, tiedToRequests, withdrawable } from '../features/questions.js';
import { RootsPause } from '../features/roots-pause.js';
import { type Answer, type Extras, Requests } from './requests.js';
import { LineTransport } from '../links/line-transport.js';
import { Subscriptions } from '../features/subscriptions.js';
import { transportLink } from '../links/transport-link.js';
import { ToolCalls } from './tool-calls.js';
import { Turns } from './turns.js';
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
import { untilAborted } from '../../util/async.js';
import { type Attempt, negotiate, type Strategy } from './negotiate.js';

export { RpcError };

const METHOD_NOT_FOUND = -32601;
/** For requests that a server answers without doing any work. */
const SHORT_WAIT = { timeoutMs: 10_000 };
/** How long connecting waits for steps that a server is usable without. */
const OPTIONAL_SETUP_MS = 2000;

async function openLink(target: ServerTarget, sse: boolean, events: LinkEvents, fixture?: string): Promise<Link> {
  const { hosted, transport } = target;
  if (hosted?.kind === 'stdio')
    return { transport: new LineTransport((onFrame) => hosted.open(onFrame, fixture), events) };
  if (hosted) return hostedHttpLink(hosted, sse, events);
  return transport ? transportLink((await transport()) as Transport, events) : httpLink(target, sse, events);
}

/** A live connection to one server, in either protocol era. Loading this module loads the MCP client. */
export class Connection implements Attempt {
  private readonly deadlines = new Deadlines();
  /** Aborts, with a `ConnectionError`, when the connection ends for any reason. */
  private readonly lifetime = new AbortController();
  private readonly logs = new ConnectionLogs();
  private readonly client: Client;
  private readonly handshake: Handshake;
  private readonly wire: Wire;
  private readonly requests: Requests;
  private readonly subscriptions: Subscriptions;
  private readonly calls: ToolCalls;
  private readonly roots = new RootsPause(
    async () =>
      'reply' in (await this.requests.send(this.pingMethod, {}, { timeoutMs: OPTIONAL_SETUP_MS }, { isQuiet: true })),
  );
  private readonly noted = new Set<string>();
  private link?: Link;
  private health?: HealthCheck;
  private connected = false;
  /** Its log named the probe before the handshake had ended. */
  private loggedProbe = false;
  private closing?: Promise<void>;
  private loss?: ConnectionError;

  /** Connects, or throws a `ConnectionError`. */
  static open(target: ServerTarget, hooks: ConnectionHooks): Promise<Connection> {
    const make = (strategy: Strategy): Connection =>
      new Connection(hooks, strategy, new Turns(target.hosted, hooks), target.protocol);
    return new Turns(target.hosted, hooks).start(() => negotiate(target, make));
  }

  private constructor(
    private readonly hooks: ConnectionHooks,
    strategy: Strategy,
    private readonly turns: Turns,
    protocol?: string,
  ) {
    const { onNotification, onRequest, handshakeTimeoutMs = HANDSHAKE_TIMEOUT_MS } = hooks;
    const mode = !strategy.endsWith('probe') ? 'legacy' : protocol ? { pin: protocol } : 'auto';
    this.client = new Client(PRODUCT, {
      versionNegotiation: { mode },
      ...(protocol && { supportedProtocolVersions: [protocol] }),
    });
    // Also where no app is shown: a server may list other tools for such a client, and all must see the same ones.
    this.client.registerCapabilities({ extensions: { [APPS_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] } } });
    this.client.fallbackNotificationHandler = async ({ method, params }) => onNotification?.(method, params ?? {});
    this.handshake = new Handshake(strategy, this.deadlines, handshakeTimeoutMs, (error) => this.lose(error));
    this.wire = new Wire(
      (traffic) => this.log(traffic),
      (method, skip) => this.handshake.follow(method, skip),
      (text) => this.note(text),
    );
    this.requests = new Requests(this.client, this.wire, this.deadlines, (text) => this.redact(text));
    this.subscriptions = new Subscriptions(this.client, this.lifetime.signal, {
      request: (method, params) => this.request(method, params),
      notify: (method, params) => onNotification?.(method, params),
      note: (text, error) => this.note(error ? `${text} ${this.explain(error).message}` : text),
    });
    this.calls = new ToolCalls({
      send: (...request) => this.send(...request),
      isModern: () => this.isModern,
      hasHeaders: () => Boolean(this.link?.transport.hasPerRequestStream),
      deadlines: this.deadlines,
      ended: this.lifetime.signal,
      ask: onRequest,
    });
    this.requests.ask = onRequest && this.roots.follow(tiedToRequests(onRequest, this.deadlines, this.requests.owners));
    if (this.requests.ask) acceptQuestions(this.client, this.requests.ask, hooks.declaresRoots);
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

  get mark(): string {
    const { name, version, protocolVersion } = this.info;
    return JSON.stringify([name, version, protocolVersion]);
  }

  get dislikesProbe(): boolean {
    return this.loggedProbe && !this.isModern;
  }

  get wasAnswered(): boolean {
    return Boolean(this.link?.http?.sawEndpoint || (this.loss && !this.handshake.timedOut));
  }

  /** The folder that a stdio server's process has to itself. */
  get runDir(): string | undefined {
    return this.link?.transport.runDir;
  }

  nextStrategy(error: ConnectionError, hasUrl: boolean): Strategy | undefined {
    return this.handshake.next(error, hasUrl);
  }

  /** Hides this connection's header values and URL credentials in a text. */
  redact(text: string): string {
    return this.link?.redact?.(text) ?? text;
  }

  /** Resolves however the call ends. Nothing is sent twice, but for a read that another process had locked out. */
  async callTool(tool: Tool, args: JsonObject, options: RequestOptions = {}): Promise<Outcome> {
    const { signal, isHurried } = options;
    const call = (): Promise<Outcome> => this.logs.during(() => this.calls.call(tool, args, options), isHurried);
    const outcome = await this.turns.call(tool, this.runDir, () => this.roots.before(call, signal), signal);
    return checkOutput(outcome, tool, this.hooks.judgeOutput);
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
    // Many servers have tools and declare none.
    if (kind !== 'tools' && !(kind.replace('Template', '') in this.info.capabilities)) return { items: [], faults: [] };
    try {
      return (await listAll(kind, (params) => this.request(LIST_METHODS[kind], params))) as Listing<T>;
    } catch (error) {
      const declared = kind !== 'resourceTemplates' && kind in this.info.capabilities;
      if (error instanceof RpcError && error.code === METHOD_NOT_FOUND && !declared) return { items: [], faults: [] };
      throw error;
    }
  }

  /** Updates reach `onNotification` as `notifications/resources/updated`, until the returned function is called. */
  subscribeResource(uri: string): Promise<() => Promise<void>> {
    return this.subscriptions.followResource(uri).catch((error: unknown) => {
      if (error instanceof ConnectionError) throw error;
      throw new ConnectionError('invalid-response', `Cannot follow this resource: ${this.redact(messageOf(error))}`);
    });
  }

  /** One round trip, in milliseconds. Throws a `ConnectionError` when the server does not answer. */
  async ping(): Promise<number> {
    const start = performance.now();
    // A server that knows neither method has answered all the same.
    await this.request(this.pingMethod, {}, SHORT_WAIT).catch((error: unknown) => {
      if (!(error instanceof RpcError && error.code === METHOD_NOT_FOUND)) throw error;
    });
    return performance.now() - start;
  }

  close(): Promise<void> {
    return (this.closing ??= Promise.resolve().then(async () => {
      const reason = this.loss?.message ?? 'The connection was closed before the server answered.';
      this.lifetime.abort(this.loss ?? new ConnectionError('unreachable', reason));
      this.requests.failAll(reason);
      this.turns.end();
      if (this.connected && !this.loss) await this.link?.endSession?.();
      await this.link?.transport.close();
      await this.link?.release?.();
    }));
  }

  private get isModern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  private get pingMethod(): string {
    return this.isModern ? 'server/discover' : 'ping';
  }

  private get wantsLogs(): boolean {
    return Boolean(this.info.capabilities.logging);
  }

  private async send(method: string, params: JsonObject, options: RequestOptions, extras?: Extras): Promise<Answer> {
    // On 2026-07-28 each request asks for its own log messages.
    const logs = this.isModern &&
      this.wantsLogs && { _meta: { [LOG_LEVEL_META_KEY]: 'debug', ...(params._meta ?? {}) } };
    const answer = await this.requests.send(method, { ...params, ...logs }, options, extras);
    const { onRequest } = this.hooks;
    if (onRequest && 'reply' in answer && answer.reply.error) {
      const signal = AbortSignal.any([this.lifetime.signal, options.signal ?? this.lifetime.signal]);
      await offerRequiredUrls(answer.reply, withdrawable(onRequest), signal).catch((error: unknown) =>
        this.report(error),
      );
    }
    return answer;
  }

  async connect(target: ServerTarget): Promise<this> {
    const { signal } = this.hooks;
    const abandon = (): void => this.lose(new ConnectionError('unreachable', 'Connecting was cancelled.', false));
    signal?.addEventListener('abort', abandon);
    try {
      if (signal?.aborted) abandon();
      // The SDK does not notice every ending, and a host's factory may never return.
      else await untilAborted(this.initialize(target), this.lifetime.signal);
      if (this.loss) throw this.loss;
      this.connected = true;
      return this;
    } catch (error) {
      this.handshake.end(error);
      const diagnosis = this.link?.http?.diagnosis;
      const failure = diagnosis
        ? new ConnectionError('handshake-failed', diagnosis)
        : (this.loss ?? this.explain(error));
      await this.close().catch((closeError: unknown) => this.report(closeError));
      throw failure;
    } finally {
      signal?.removeEventListener('abort', abandon);
    }
  }

  private async initialize(target: ServerTarget): Promise<void> {
    this.logs.hasStderr = target.hosted?.kind === 'stdio';
    const events: LinkEvents = {
      wanted: () => this.turns.wanted(),
      text: (...seen) => this.wire.readText(...seen),
      isAwaited: (id) => this.wire.isAwaited(id),
      note: (text) => this.note(text),
      checkHealth: () => this.health?.checkSoon(),
      speaksSse: (reason) => (this.note(reason), this.handshake.switchToSse(reason)),
      traffic: (traffic) => this.log(traffic),
      signIns: (waiting) => this.hooks.onSignIns?.(waiting),
      waitForUser: (action) => this.deadlines.waitForUser(action),
      lost: (reason, { unreachable, permanent } = {}) =>
        this.lose(
          new ConnectionError(unreachable ? 'unreachable' : 'handshake-failed', reason, !!unreachable && !permanent),
        ),
    };
    this.link = await openLink(target, this.handshake.strategy === 'sse', events, this.hooks.fixture);
    if (this.closing) return this.link.transport.close();
    let isInitialized = false;
    const transport = this.wire.wrap(this.link.transport, {
      // A refusal may only lead to the next strategy. If none works, the caller is told why.
      error: (error) => this.report(error, isInitialized ? 'error' : 'note'),
      closed: () => isInitialized && this.lose(new ConnectionError('unreachable', 'The connection closed.')),
    });
    await this.client.connect(transport, { timeout: LONGEST_TIMER_MS });
    isInitialized = true;
    this.handshake.end();
    if (!this.isModern && this.handshake.strategy.endsWith('probe')) {
      this.note(
        `The server does not take the probe for 2026-07-28, as is normal for one that speaks ${this.info.protocolVersion}.`,
      );
    }
    this.watchHealth(this.link);
    // A server is usable without either of these, so a refusal is only logged.
    const extras = [
      this.hooks.onNotification && this.subscriptions.followLists(),
      !this.isModern && this.wantsLogs && this.request('logging/setLevel', { level: 'debug' }, SHORT_WAIT),
    ];
    const asked = Promise.all(
      extras.map(async (extra) => Promise.resolve(extra).catch((error: unknown) => this.report(error))),
    );
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, OPTIONAL_SETUP_MS);
      void asked.then(resolve).then(() => clearTimeout(timer));
    });
  }

  private watchHealth({ http }: Link): void {
    // An HTTP+SSE server is gone when its stream ends.
    if (!http || this.handshake.strategy === 'sse') return;
    const target = {
      http,
      ping: () => this.requests.send(this.pingMethod, {}, SHORT_WAIT, { isQuiet: true }),
      isBusy: () => this.calls.tasks > 0,
      lost: (reason: string) => this.lose(new ConnectionError('unreachable', reason)),
    };
    this.health = new HealthCheck(target, this.lifetime.signal, this.hooks.heartbeatMs);
  }

  private note(text: string): void {
    if (this.noted.has(text) || this.closing) return;
    this.noted.add(text);
    this.log({ kind: 'note', text });
  }

  private log(traffic: Traffic): void {
    if (!this.connected && traffic.kind === 'stderr') this.loggedProbe ||= traffic.text.includes('server/discover');
    this.logs.add(traffic);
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

  private report(error: unknown, kind: 'error' | 'note' = 'error'): void {
    // Closing aborts the open streams, which is no fault.
    if (this.closing && error instanceof Error && error.name === 'AbortError') return;
    this.hooks.onTraffic?.({ kind, text: this.redact(messageOf(error)) });
  }
}
