import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { oneLine } from '../../util/format.js';
import { isObject, jsonInText, restoreNumbers, type JsonObject } from '../../util/json/json.js';
import type { Redact } from '../../model/servers/redact.js';
import type { Fetch } from './channel-fetch.js';
import { TOO_LARGE } from '../wire/limits.js';
import { describeStatus, isOutage, LATE_REPLY_MS, REPLY_ON_STREAM, STREAMS_ON_POST } from './http-status.js';
import { type HttpState, type LinkEvents, SESSION_FORGOTTEN } from './link.js';
import { formatEvent, isEventStream, readBody, rewriteEvents } from './message-body.js';
import { forgetsSession, SessionId } from './session.js';
import { idKey, isReply, splitBatch } from '../wire/messages.js';
import { redactMessage } from '../wire/redact-message.js';
import { sleep } from '../../util/async.js';

/** How requests get to one server. */
export interface HttpRoute {
  url: URL;
  /** The HTTP+SSE transport of 2024-11-05, in which replies come on one long stream. */
  sse: boolean;
  /** The address without secrets. */
  label: string;
  /** Whether CORS applies. */
  inPage?: boolean;
  /** The user's headers. The SDK is not given them, since it would send them to authorization servers too. */
  headers?: Headers;
  send: Fetch;
  redact: Redact;
}

interface Sent {
  method: string;
  headers: Headers;
  signal?: AbortSignal | null;
  message?: JsonObject;
}

const SESSION_HIDDEN =
  'The server wants a session id that this page cannot read. Add the CORS header "Access-Control-Expose-Headers: Mcp-Session-Id" to its responses.';
/** After a silent probe stream, how long that of `initialize` may be silent before HTTP+SSE is tried. */
const SILENT_STREAM_MS = 3000;

const accepted = (): Response => new Response(null, { status: 202 });

function isReplyTo(request: JsonObject, text: string): boolean {
  const reply = jsonInText(text);
  return isObject(reply) && isReply(reply) && idKey(reply.id ?? request.id) === idKey(request.id);
}

/** The `fetch` under the SDK's HTTP transports. It catches replies that they would drop, round or wait for forever. */
export class HttpMonitor implements HttpState {
  sawEndpoint = false;
  diagnosis?: string;
  outage?: string;
  receiving = 0;
  private readonly session: SessionId;
  /** Whether the server's own event stream opened. */
  private listening?: Promise<boolean>;
  private hadStream = false;
  private blockedProbe?: string;
  private silentStreams = 0;

  constructor(
    private readonly route: HttpRoute,
    private readonly events: LinkEvents,
  ) {
    this.session = new SessionId(events.note);
  }

  async fetch(target: string | URL, init: RequestInit = {}): Promise<Response> {
    const { method = 'GET', signal } = init;
    const headers = new Headers(init.headers);
    const body = typeof init.body === 'string' ? restoreNumbers(init.body) : undefined;
    const message = jsonInText(body ?? '') as JsonObject | undefined;
    const isMcp = message?.jsonrpc || method === 'DELETE' || headers.get('accept')?.includes('text/event-stream');
    if (!isMcp) return this.route.send(target, init);
    this.route.headers?.forEach((value, name) => headers.has(name) || headers.set(name, value));
    const sent = { method, headers, signal, message };
    const responded = this.session.send(headers, message?.method === 'initialize', () =>
      this.route.send(target, { ...init, headers, body }),
    );
    const isOwnStream = method === 'GET' && !headers.has('last-event-id');
    if (isOwnStream)
      this.listening = responded.then(
        ({ ok }) => ok,
        () => false,
      );
    this.receiving++;
    try {
      return await this.inspect(await responded.catch((error: unknown) => this.unreachable(error, sent)), sent);
    } finally {
      this.receiving--;
    }
  }

  private async inspect(response: Response, sent: Sent): Promise<Response> {
    const { status, ok, body } = response;
    const { method, message } = sent;
    this.outage = undefined;
    if (response.type === 'opaqueredirect') return response;
    const request = !this.route.sse && message?.method && 'id' in message ? message : undefined;
    if (ok && method === 'POST' && !request) {
      // The SDK would wait for the end of this body, and a server may hold it open.
      this.logNotificationError(response, sent);
      return status === 202 || this.route.sse ? accepted() : new Response(null, response);
    }
    if (body && ok && (method === 'GET' || (isEventStream(response) && status !== 202))) {
      this.hadStream ||= method === 'GET';
      return new Response(this.monitorStream(body, sent, request), response);
    }
    const raw = await readBody(response).catch((error: unknown) => {
      if (sent.signal?.aborted || error instanceof ConnectionError) throw error;
      this.events.checkHealth();
      throw new ConnectionError('unreachable', `The server's response broke off: ${messageOf(error)}.`);
    });
    const text = ok ? redactMessage(raw, this.route.redact) : this.route.redact(raw);
    if (ok && request) return this.replyIn(text, response, request);
    this.checkRefusal(status, text, sent);
    if (status !== 400 || message?.method !== 'notifications/initialized' || this.diagnosis) {
      return new Response(text || null, response);
    }
    this.events.note(`The server refused notifications/initialized. ${describeStatus(status, text)}`);
    return accepted();
  }

  /** Hands a body to the SDK as a stream, where one bad message of a batch does not fail the others. */
  private async replyIn(text: string, { status, headers }: Response, request: JsonObject): Promise<Response> {
    const parts = this.messagesIn(text, request.id);
    if (parts.some((part) => isReplyTo(request, part)) || isReplyTo(request, text)) {
      const response = new Response(parts.map((part) => formatEvent(part)).join(''), { headers });
      response.headers.set('content-type', 'text/event-stream');
      return response;
    }
    if (await this.isListening()) {
      if (status === 202) return (this.events.note(REPLY_ON_STREAM), accepted());
      await sleep(LATE_REPLY_MS);
    }
    const content = oneLine(text, 300) || 'the body is empty.';
    const fault = `The server answered HTTP ${status} with no JSON-RPC reply to ${request.method}: ${content}`;
    throw new ConnectionError('invalid-response', fault);
  }

  /** Both SDKs take a reply from the server's own stream too. Some servers send its headers only with an event. */
  private async isListening(): Promise<boolean | undefined> {
    return this.listening && Promise.race([this.listening, sleep(LATE_REPLY_MS).then(() => true)]);
  }

  private messagesIn(text: string, requestId: unknown): string[] {
    const parts = splitBatch(text);
    if (parts[0] !== text) this.events.note('The server sent a batch, which revisions since 2025-06-18 forbid.');
    return parts.map((part) => this.events.text(part, undefined, requestId));
  }

  /** Shows each message's text to the link just before the SDK parses it. */
  private monitorStream(body: ReadableStream<Uint8Array>, { signal }: Sent, request?: JsonObject): ReadableStream {
    const { events } = this;
    const isOpening = request?.method === 'server/discover' || request?.method === 'initialize';
    let canResume = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    if (isOpening && ++this.silentStreams > 1)
      timer = setTimeout(() => events.speaksSse(STREAMS_ON_POST), SILENT_STREAM_MS);
    const watch = (data: string, event: string, id?: string): string[] => {
      canResume ||= Boolean(id);
      if (event === 'endpoint' && isOpening) events.speaksSse(STREAMS_ON_POST);
      this.sawEndpoint ||= event === 'endpoint';
      if (event !== 'message') return [data];
      clearTimeout(timer);
      this.silentStreams = 0;
      return this.messagesIn(redactMessage(data, this.route.redact), request?.id);
    };
    const { readable, writable } = new TextEncoderStream();
    this.receiving++;
    rewriteEvents(body, watch, { note: events.note, onTooLarge: () => events.lost(TOO_LARGE) })
      .pipeTo(writable, { preventClose: true })
      .finally(() => (this.receiving--, clearTimeout(timer)))
      .then(async () => {
        if (request && !canResume && this.hadStream && events.isAwaited(request.id)) await sleep(LATE_REPLY_MS);
        await writable.close();
      })
      // The SDK gets the error itself, from the stream.
      .catch(() => signal?.aborted || events.checkHealth());
    return readable;
  }

  /** A notification expects no reply, so only an error in its response matters. */
  private logNotificationError(response: Response, { message, signal }: Sent): void {
    readBody(response).then(
      (text) =>
        text.includes('"error"') &&
        this.events.note(
          `The server answered ${message?.method ?? 'a reply'} with: ${oneLine(this.route.redact(text), 300)}`,
        ),
      () => signal?.aborted || this.events.checkHealth(),
    );
  }

  private checkRefusal(status: number, body: string, { headers, method }: Sent): void {
    const hasSession = headers.has('mcp-session-id') || this.route.sse;
    const isForgotten = hasSession && forgetsSession(status, body);
    if (isOutage(status)) this.outage = describeStatus(status, body);
    if (method === 'POST' && isForgotten) this.events.lost(SESSION_FORGOTTEN);
    // A stream may be refused for reasons of its own.
    else if (this.outage || (method === 'GET' && this.hadStream)) this.events.checkHealth();
    if (method !== 'POST' || this.route.sse) return;
    const afterHandshake = headers.has('mcp-protocol-version') && !headers.has('mcp-method');
    const isHidden = this.route.inPage && status === 400 && afterHandshake && !hasSession;
    const wantsNewer =
      this.blockedProbe && body.includes('-32022') && `The server speaks only a newer revision. ${this.blockedProbe}`;
    this.diagnosis = isHidden ? SESSION_HIDDEN : wantsNewer || undefined;
  }

  private unreachable(error: unknown, { headers, signal, message }: Sent): never {
    if (signal?.aborted) throw error;
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error).replace(/\.$/, '');
    const names = [...headers.keys()].filter((name) => name !== 'accept').join(', ');
    const advice = ` Check that it is running, and that its CORS headers allow this page and the request headers ${names}.`;
    this.outage = `Cannot reach ${this.route.label}: ${cause}.${this.route.inPage ? advice : ''}`;
    const unreachable = new ConnectionError('unreachable', this.outage);
    if (message?.method === 'server/discover') this.blockedProbe = this.outage;
    this.events.checkHealth();
    // In a page the SDK reads a TypeError on its probe as CORS, and goes on to the older handshake.
    throw error instanceof TypeError ? new TypeError(this.outage, { cause: unreachable }) : unreachable;
  }
}
