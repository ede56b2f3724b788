import { setTimeout as sleep } from 'node:timers/promises';
import { answerInHttpError } from '../../model/calls/outcome.js';
import { adviceFor, describeStatus } from '../../transport/links/http-status.js';
import { fieldsOf, idKey, isErrorWithoutId, messagesOf, splitBatch } from '../../transport/wire/messages.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { newId } from '../../util/ids.js';
import { isObject, jsonInText, stringifyJson, type JsonObject } from '../../util/json/json.js';
import type { ServerHttp } from '../http/server-http.js';
import { HttpSession, HttpStatusError, type Outgoing } from './http-session.js';
import { envelopeVersion } from './mcp-headers.js';

const INTERNAL_ERROR = -32603;
const PING_TIMEOUT_MS = 5000;
const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' };

export interface RelayHost {
  /** The server's address, without secrets. */
  label: string;
  toAgent(line: string): void;
  /** The request with this id, as JSON text, gets no reply from the server. `status` is the one that refused it. */
  failed(id: string, message: string, status?: number): void;
  warn(message: string): void;
  /** Resolves when the host can take more. Until then, the server's event streams are not read. */
  ready?(): Promise<void>;
}

/** Why a request got no reply. */
interface Fault {
  message: string;
  refusal?: HttpStatusError;
}

interface OpenRequest {
  message: JsonObject;
  stream: AbortController;
  session: HttpSession;
  /** Ours, not the agent's: its reply is not passed on. */
  isOwn: boolean;
  isInBatch: boolean;
  /** An error with no id that came in its response. It is the reply if no other comes. */
  errorWithoutId?: unknown;
  settled(fault?: Fault): void;
}

const isRequest = ({ id, method }: JsonObject): boolean => id !== undefined && method !== undefined;

/** Presents an HTTP server to the agent as a stdio one. Messages keep their text, and every request gets a reply. */
export class HttpRelay {
  private session: HttpSession;
  /** By id, as JSON text. */
  private readonly open = new Map<string, OpenRequest>();
  private readonly unfinished = new Set<Promise<unknown>>();
  /** Stdio keeps order and HTTP does not, so nothing may overtake the handshake. */
  private handshake: Promise<unknown> = Promise.resolve();
  private initialize?: JsonObject;
  private recovering?: Promise<Fault | undefined>;

  constructor(
    private readonly http: ServerHttp,
    private readonly host: RelayHost,
  ) {
    this.session = this.newSession();
  }

  fromAgent(line: string): void {
    const [message] = messagesOf(jsonInText(line));
    if (!message)
      return void (line.trim() && this.host.warn('The agent sent a line that is not JSON-RPC. It was dropped.'));
    const { method } = message;
    // A reply may be what the handshake is waiting for.
    const sent = method === undefined ? this.send(line) : this.handshake.then(() => this.sendInSession(line, message));
    if (method === 'initialize' || method === INITIALIZED.method) this.handshake = sent;
    if (method === 'subscriptions/listen') return;
    this.unfinished.add(sent);
    void sent.then(() => this.unfinished.delete(sent));
  }

  async drained(): Promise<void> {
    await Promise.all(this.unfinished);
  }

  async close(): Promise<void> {
    // Ending the session would make the server abort the calls that it is still working on.
    if ([...this.open.values()].some(({ message }) => message.method === 'tools/call')) return this.session.abandon();
    await this.session
      .close()
      .catch((error: unknown) => this.host.warn(`Cannot end the session. ${this.faultOf(error).message}`));
  }

  private newSession(): HttpSession {
    const session: HttpSession = new HttpSession(
      this.http,
      {
        text: (text, outgoing) => this.fromServer(text, outgoing),
        note: (text) => this.host.warn(text),
        ready: () => this.host.ready?.(),
        streamEnded: (hadReply) => {
          for (const [key, request] of [...this.open]) {
            if (request.session === session && hadReply(key))
              this.fail(key, { message: "The server's event stream ended before the reply." });
          }
        },
      },
      this.session?.headers,
    );
    return session;
  }

  private replaceSession(): void {
    this.session.abandon();
    this.session = this.newSession();
  }

  private async sendInSession(line: string, message: JsonObject): Promise<unknown> {
    if (message.method === 'initialize') {
      if (this.initialize) this.replaceSession();
      this.initialize = message;
    } else if (this.recovering || (this.initialize && this.session.state !== 'ok' && isRequest(message))) {
      this.recovering ??= this.recoverSession().finally(() => (this.recovering = undefined));
      return this.send(line, false, await this.recovering);
    }
    return this.send(line);
  }

  /** A stdio client initializes only once, so when a server restarts, we do it again on the agent's behalf. */
  private async recoverSession(): Promise<Fault | undefined> {
    const ask = (request?: JsonObject): Promise<Fault | undefined> =>
      this.send(stringifyJson({ jsonrpc: '2.0', ...request, id: `tap-${newId()}` }), true);
    if (this.session.state === 'suspect') {
      this.session.state = 'ok';
      const { refusal } =
        (await Promise.race([ask({ method: 'ping' }), sleep(PING_TIMEOUT_MS, undefined, { ref: false })])) ?? {};
      // A server may refuse an old session in any words, but a ping gives it no other reason.
      const isRefused = refusal?.status === 400 && !refusal.body.includes('-32601');
      if (!refusal?.isSessionLost && !isRefused) return void this.session.resume();
    }
    this.replaceSession();
    const fault = await ask(this.initialize);
    if (fault) {
      this.session.state = 'lost';
      return { ...fault, message: `Cannot open a new session. ${fault.message}` };
    }
    this.host.warn('The server forgot the session, so a new one was opened.');
    await this.send(stringifyJson(INITIALIZED), true);
    return undefined;
  }

  /** Resolves when the line is delivered and its requests are answered. With `blocked`, they fail unsent. */
  private async send(line: string, isOwn = false, blocked?: Fault): Promise<Fault | undefined> {
    const parsed = jsonInText(line);
    const [message = {}] = messagesOf(parsed);
    if (message.method === 'notifications/cancelled' && this.cancel(fieldsOf(message.params).requestId))
      return undefined;
    const { session } = this;
    const stream = new AbortController();
    const requests = messagesOf(parsed).filter(isRequest);
    const keys = requests.map(({ id }) => stringifyJson(id));
    const shared = { stream, session, isOwn, isInBatch: Array.isArray(parsed) };
    const replies = requests.map(
      (request) =>
        new Promise<Fault | undefined>((settled) =>
          this.open.set(stringifyJson(request.id), { ...shared, message: request, settled }),
        ),
    );
    const isWaiting = (): boolean => keys.some((key) => this.open.has(key));
    const fail = (fault: Fault): undefined => {
      if (!keys.length) this.host.warn(`The server did not take ${message.method ?? 'a reply'}. ${fault.message}`);
      for (const key of keys) this.fail(key, fault);
    };
    if (blocked) return fail(blocked);
    const posted = session.post({ line, message, keys, signal: stream.signal, isWaiting }).then(
      (mayCome) =>
        mayCome || !keys.length ? undefined : fail({ message: 'The server ended its response without a reply.' }),
      (error: unknown) => fail(this.faultOf(error, message.method === 'initialize')),
    );
    // A server may hold a stream open after its reply.
    return keys.length ? (await Promise.all(replies))[0] : posted;
  }

  /** Returns true if nothing is left to send: 2026-07-28 cancels by closing the stream, with no notification. */
  private cancel(id: unknown): boolean {
    const request = this.take(stringifyJson(id));
    if (!request || !envelopeVersion(request.message)) return false;
    request.stream.abort();
    return true;
  }

  private fromServer(text: string, outgoing?: Outgoing): void {
    const parts = splitBatch(text);
    const messages = parts.map((part) => jsonInText(part));
    const asked = messages.map(
      (message) => isObject(message) && !('method' in message) && this.open.get(this.keyOf(message.id)),
    );
    // No SDK reads a batch on stdio, so only an agent that sent one gets one.
    const keepsBatch = asked.some((request) => request && request.isInBatch);
    for (const [index, message] of messages.entries()) {
      const [part = '', request] = [parts[index], asked[index]];
      if (!isObject(message)) {
        this.host.warn('The server sent something that is not JSON-RPC. It was dropped.');
      } else if (isErrorWithoutId(message)) {
        this.keepErrorWithoutId(this.http.redact(part), outgoing);
      } else {
        if (request) request.session.headers.learn(request.message, message);
        if (request) this.take(stringifyJson(request.message.id));
        if (!keepsBatch && !(request && request.isOwn)) this.forward(part);
      }
    }
    if (keepsBatch) this.forward(text);
  }

  private keepErrorWithoutId(text: string, outgoing?: Outgoing): void {
    this.host.warn(`The server sent an error with no id: ${oneLine(text, 300)}`);
    for (const key of outgoing?.keys ?? []) {
      const request = this.open.get(key);
      if (request) request.errorWithoutId = (jsonInText(text) as JsonObject).error;
    }
  }

  private keyOf(id: unknown): string {
    const exact = stringifyJson(id ?? null);
    return this.open.has(exact) ? exact : idKey(id);
  }

  private forward(text: string): void {
    // In valid JSON, a line break is only ever white space.
    this.host.toAgent(`${text.trim().replace(/[\r\n]+/g, ' ')}\n`);
  }

  private fail(key: string, fault: Fault): void {
    const request = this.take(key, fault);
    if (!request || request.isOwn) return;
    const { message, refusal } = fault;
    // The server's own JSON-RPC error says more than ours, and version negotiation depends on its code.
    const [body] =
      refusal && !refusal.isSessionLost && !refusal.note ? messagesOf(jsonInText(this.http.redact(refusal.body))) : [];
    const given = request.errorWithoutId ?? (body?.jsonrpc ? body.error : undefined);
    const isAnswer = request.errorWithoutId || (refusal && answerInHttpError(refusal.status, body));
    if (!isAnswer) this.host.failed(key, message, refusal?.status);
    const error = isObject(given) ? given : { code: INTERNAL_ERROR, message };
    this.forward(stringifyJson({ jsonrpc: '2.0', id: request.message.id, error }));
  }

  private take(key: string, fault?: Fault): OpenRequest | undefined {
    const request = this.open.get(key);
    this.open.delete(key);
    request?.settled(fault);
    return request;
  }

  private faultOf(error: unknown, isHandshake = false): Fault {
    const { redact } = this.http;
    if (!(error instanceof HttpStatusError)) {
      return {
        message: `The connection to ${this.host.label} failed: ${redact(messageOf((error as Error).cause ?? error)).replace(/\.$/, '')}.`,
      };
    }
    const { status, body, note, isSessionLost } = error;
    const message = isSessionLost
      ? `The server no longer knew the session (HTTP ${status}), and ran nothing. Try again: that opens a new one.`
      : describeStatus(status, redact(note ? `${note} ${body}` : body)) + (isHandshake ? adviceFor(status) : '');
    return { message, refusal: error };
  }
}
