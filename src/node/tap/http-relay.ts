import { answerInHttpError } from '../../model/calls/outcome.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { newId } from '../../util/ids.js';
import { isObject, jsonInText, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { publicUrl, type Redact } from '../../model/servers/redact.js';
import { LineSplitter } from '../servers/lines.js';
import { type HttpConfig, redactorFor } from '../servers/server-config.js';
import { endedBy, type Ending, STOP_SIGNALS } from './ending.js';
import { HttpClient } from './http-client.js';
import { HttpSession, HttpStatusError } from './http-session.js';
import { envelopeVersion, paramsOf } from './mcp-headers.js';
import type { Recorder } from './recorder.js';
import { warnOnce } from './warn.js';

const INTERNAL_ERROR = -32603;
/** How long replies are waited for once the agent has closed our input. */
const LAST_REPLIES_MS = 10_000;
const NO_SIGN_IN = 'The tap cannot sign in. Give it a valid token in an "Authorization" header, through --config.';
const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' };

interface OpenRequest {
  message: JsonObject;
  stream: AbortController;
  /** Ours, not the agent's: its reply is not passed on. */
  isOwn: boolean;
  settled(): void;
}

const messagesOf = (parsed: unknown): JsonObject[] => [parsed].flat().filter(isObject);
const isRequest = ({ id, method }: JsonObject): boolean => id !== undefined && method !== undefined;

/** Shows an HTTP server to the agent as a stdio one. Messages keep their text, and every request gets a reply. */
class HttpRelay {
  private readonly session: HttpSession;
  private readonly redact: Redact;
  /** By id, as JSON text. */
  private readonly open = new Map<string, OpenRequest>();
  private readonly unfinished = new Set<Promise<void>>();
  /** Stdio keeps order and HTTP does not, so nothing may overtake the handshake. */
  private handshake: Promise<void> = Promise.resolve();
  private initialize?: JsonObject;

  constructor(
    private readonly config: HttpConfig,
    private readonly recorder: Recorder,
    end: (ending: Ending) => void,
  ) {
    this.redact = redactorFor(config);
    this.session = new HttpSession(new HttpClient(config), {
      text: (text) => this.fromServer(text),
      streamLost: (cause, isFatal) => {
        const reason = `The server's event stream was lost: ${this.redact(cause)}.`;
        warnOnce(reason);
        if (isFatal) end({ code: 1, reason });
      },
    });
  }

  fromAgent(line: string): void {
    const [message] = messagesOf(jsonInText(line));
    if (!message) return void (line.trim() && warnOnce('The agent sent a line that is not JSON-RPC. It was dropped.'));
    const { method } = message;
    // A reply may be what the handshake is waiting for.
    const sent = method === undefined ? this.send(line) : this.handshake.then(() => this.send(line));
    if (method === 'initialize') this.initialize = message;
    if (method === 'initialize' || method === INITIALIZED.method) this.handshake = sent;
    if (method === 'subscriptions/listen') return;
    this.unfinished.add(sent);
    void sent.then(() => this.unfinished.delete(sent));
  }

  async drained(): Promise<void> {
    await Promise.all(this.unfinished);
  }

  async close(): Promise<void> {
    await this.session.close().catch((error: unknown) => warnOnce(`Cannot end the session. ${this.explain(error)}`));
  }

  /** Resolves when the line is delivered and its requests are answered. It never rejects. */
  private async send(line: string, isOwn = false): Promise<void> {
    const messages = messagesOf(jsonInText(line));
    const [message = {}] = messages;
    if (message.method === 'notifications/cancelled' && this.cancel(paramsOf(message).requestId)) return;
    const stream = new AbortController();
    const keys = messages.filter(isRequest).map(({ id }) => stringifyJson(id));
    const replies = messages
      .filter(isRequest)
      .map(
        (request) =>
          new Promise<void>((settled) =>
            this.open.set(stringifyJson(request.id), { message: request, stream, isOwn, settled }),
          ),
      );
    const isWaiting = (): boolean => keys.some((key) => this.open.has(key));
    const posted = this.session.post({ line, message, signal: stream.signal, isWaiting }).then(
      () => {
        if (this.session.repliesApart) return;
        for (const key of keys) this.fail(key, 'The server ended its response without a reply.');
      },
      (error: unknown) => {
        if (error instanceof HttpStatusError && error.isSessionLost) this.reinitialize();
        if (!keys.length) warnOnce(`A message did not reach the server. ${this.explain(error)}`);
        for (const key of keys)
          this.fail(key, this.explain(error), error instanceof HttpStatusError ? error : undefined);
      },
    );
    // A server may hold a stream open after its reply.
    await (keys.length ? Promise.all(replies) : posted);
  }

  /** Says whether that was all it takes: 2026-07-28 cancels by closing the stream, with no notification. */
  private cancel(id: unknown): boolean {
    const request = this.take(stringifyJson(id));
    if (!request || !envelopeVersion(request.message)) return false;
    request.stream.abort();
    return true;
  }

  /** A stdio client shakes hands once, so when a server restarts, we do it again on the agent's behalf. */
  private reinitialize(): void {
    this.session.headers.sessionId = undefined;
    const line = stringifyJson({ ...this.initialize, id: `tap-${newId()}` });
    this.handshake = this.send(line, true).then(() => this.send(stringifyJson(INITIALIZED), true));
  }

  private fromServer(text: string): void {
    const messages = messagesOf(jsonInText(text));
    if (!messages.length) return warnOnce('The server sent something that is not JSON-RPC. It was dropped.');
    let isOwn = false;
    for (const reply of messages) {
      const request = reply.method === undefined ? this.take(stringifyJson(reply.id)) : undefined;
      if (request) this.session.headers.learn(request.message, reply);
      isOwn ||= request?.isOwn ?? false;
    }
    if (isOwn) return;
    // In valid JSON, a line break is only ever white space.
    const line = Buffer.from(`${text.trim().replace(/[\r\n]+/g, ' ')}\n`);
    process.stdout.write(line);
    this.recorder.passed('server', line);
  }

  private fail(key: string, message: string, refusal?: HttpStatusError): void {
    const request = this.open.get(key);
    if (!request) return;
    if (request.isOwn) warnOnce(`Cannot open a new session. ${message}`);
    // The server's own JSON-RPC error says more than ours, and version negotiation depends on its code.
    const [body] = refusal && !refusal.isSessionLost ? messagesOf(jsonInText(this.redact(refusal.body))) : [];
    const given = body?.jsonrpc && isObject(body.error) ? body.error : undefined;
    if (!refusal || !answerInHttpError(refusal.status, body)) this.recorder.failed(key, message, refusal?.status);
    const error = given ?? { code: INTERNAL_ERROR, message };
    this.fromServer(stringifyJson({ jsonrpc: '2.0', id: request.message.id, error }));
  }

  private take(key: string): OpenRequest | undefined {
    const request = this.open.get(key);
    this.open.delete(key);
    request?.settled();
    return request;
  }

  private explain(error: unknown): string {
    if (!(error instanceof HttpStatusError)) {
      const cause = (error as Error).message || ((error as NodeJS.ErrnoException).code ?? messageOf(error));
      return `The connection to ${publicUrl(this.config.url)} failed: ${this.redact(cause)}.`;
    }
    if (error.isSessionLost)
      return 'The server no longer knew the session (HTTP 404). A new one is being opened; try again.';
    const body = oneLine(this.redact(error.body), 500);
    const advice = error.status === 401 ? ` ${NO_SIGN_IN}` : '';
    return `${error.message}${body ? `: ${body}` : '.'}${advice}`;
  }
}

export async function relayHttp(config: HttpConfig, recorder: Recorder): Promise<Ending> {
  let end!: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => (end = resolve));
  const relay = new HttpRelay(config, recorder, end);
  const agentLeft = (): void => end({ code: 0, reason: 'The agent disconnected before the server replied.' });
  const lines = new LineSplitter((line) => {
    relay.fromAgent(line);
    recorder.passed('client', Buffer.from(`${line}\n`));
  });
  process.stdin.on('data', (chunk: Buffer) => lines.push(chunk));
  process.stdin.on('end', () => {
    lines.flush();
    setTimeout(agentLeft, LAST_REPLIES_MS);
    void relay.drained().then(agentLeft);
  });
  process.stdin.on('error', agentLeft);
  process.stdout.on('error', agentLeft);
  for (const signal of STOP_SIGNALS)
    process.on(signal, () => end(endedBy(signal, `The tap was stopped by ${signal}.`)));

  const ending = await ended;
  recorder.flush();
  await relay.close();
  return ending;
}
