import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { oneLine } from '../../util/format.js';
import { isObject, jsonInText, restoreNumbers, type JsonObject } from '../../util/json/json.js';
import type { Redact } from '../../model/servers/redact.js';
import type { Fetch } from './channel-fetch.js';
import { TOO_LARGE } from '../wire/limits.js';
import { type LinkEvents, SESSION_FORGOTTEN } from './link.js';
import { isEventStream, readBody, rewriteEvents } from './message-body.js';
import { redactMessage } from '../wire/redact-message.js';
import { isReply } from '../wire/wire.js';

/** How requests get to one server. */
export interface HttpRoute {
  url: URL;
  /** The HTTP+SSE transport of 2024-11-05, in which replies come on one long stream. */
  sse: boolean;
  /** The address without secrets. */
  label: string;
  /** Whether CORS applies. */
  inPage?: boolean;
  /** The user's own. The SDK is not given them, since it would send them to authorization servers too. */
  headers?: Headers;
  send: Fetch;
  redact: Redact;
}

const SESSION_HIDDEN =
  'The server wants a session id that this page cannot read. Add the CORS header "Access-Control-Expose-Headers: Mcp-Session-Id" to its responses.';

function holdsReply(text: string, id: unknown): boolean {
  const replies = [jsonInText(text)].flat().filter(isObject).filter(isReply);
  return replies.some((reply) => String(reply.id) === String(id));
}

/** The `fetch` under the SDK's HTTP transports. It notices what they drop, round or wait for in vain. */
export class HttpWatch {
  sawEndpoint = false;
  /** Why the handshake failed, when the last response tells more than the SDK's error. */
  diagnosis?: string;
  private hadStream = false;
  private blockedProbe?: string;

  constructor(
    private readonly route: HttpRoute,
    private readonly events: LinkEvents,
  ) {}

  async fetch(target: string | URL, init: RequestInit = {}): Promise<Response> {
    const { method = 'GET', signal } = init;
    const headers = new Headers(init.headers);
    const body = typeof init.body === 'string' ? restoreNumbers(init.body) : undefined;
    const message = jsonInText(body ?? '') as JsonObject | undefined;
    const isMcp = message?.jsonrpc || method === 'DELETE' || headers.get('accept')?.includes('text/event-stream');
    if (!isMcp) return this.route.send(target, init);
    this.route.headers?.forEach((value, name) => headers.has(name) || headers.set(name, value));

    const response = await this.route.send(target, { ...init, headers, body }).catch((error: unknown) => {
      if (signal?.aborted) throw error;
      const unreachable = new ConnectionError('unreachable', this.describeNetworkError(error, headers));
      if (message?.method === 'server/discover') this.blockedProbe = unreachable.message;
      if (method === 'GET' && this.hadStream) this.events.lost(unreachable.message, { unreachable: true });
      // In a page the SDK reads a TypeError on its probe as CORS, and goes on to the older handshake.
      throw error instanceof TypeError ? new TypeError(unreachable.message, { cause: unreachable }) : unreachable;
    });
    if (response.type === 'opaqueredirect') return response;
    if (response.body && isEventStream(response) && response.status !== 202) {
      this.hadStream ||= method === 'GET';
      return this.watchStream(response, response.body);
    }

    const raw = await readBody(response).catch((error: unknown) => {
      if (signal?.aborted || error instanceof ConnectionError) throw error;
      throw new ConnectionError('unreachable', `The server's response broke off: ${messageOf(error)}.`);
    });
    const text = response.ok ? redactMessage(raw, this.route.redact) : this.route.redact(raw);
    if (method === 'POST' || this.hadStream) this.checkSession(response.status, text, headers, method);
    const owesReply = response.ok && !this.route.sse && message?.method && 'id' in message;
    if (!owesReply) return new Response(text || null, response);
    const reply = this.events.text(text);
    // Not the server's status: after a 202 the SDK would leave the body unread, and wait.
    if (holdsReply(reply, message.id)) return new Response(reply, { headers: response.headers });
    const content = oneLine(text, 300) || 'the body is empty.';
    const fault = `The server answered HTTP ${response.status} with no JSON-RPC reply to ${message.method}: ${content}`;
    throw new ConnectionError('invalid-response', fault);
  }

  /** Shows each message's text to the link just before the SDK parses it. */
  private watchStream(response: Response, body: ReadableStream<Uint8Array>): Response {
    const watch = (data: string, event: string): string => {
      this.sawEndpoint ||= event === 'endpoint';
      if (event !== 'message') return data;
      return this.events.text(redactMessage(data, this.route.redact));
    };
    const events = rewriteEvents(body, (data, event) => [watch(data, event)], {
      note: (text) => this.events.traffic({ kind: 'stderr', text }),
      onTooLarge: () => this.events.lost(TOO_LARGE),
    });
    return new Response(events.pipeThrough(new TextEncoderStream()), response);
  }

  private checkSession(status: number, body: string, sent: Headers, method: string): void {
    const hasSession = sent.has('mcp-session-id') || this.route.sse;
    // The protocol says 404, but many servers answer 400.
    const isForgotten =
      status === 404 ||
      (status === 400 && /(valid|unknown|missing) session|session.{0,20}(not found|expired)/i.test(body));
    if (hasSession && isForgotten && method !== 'DELETE') this.events.lost(SESSION_FORGOTTEN);
    const afterHandshake = sent.has('mcp-protocol-version') && !sent.has('mcp-method');
    const isHidden = this.route.inPage && status === 400 && afterHandshake && !hasSession;
    const wantsNewer =
      this.blockedProbe && body.includes('-32022') && `The server speaks only a newer revision. ${this.blockedProbe}`;
    this.diagnosis = isHidden ? SESSION_HIDDEN : wantsNewer || undefined;
  }

  private describeNetworkError(error: unknown, sent: Headers): string {
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error).replace(/\.$/, '');
    const names = [...sent.keys()].filter((name) => name !== 'accept').join(', ');
    const advice = ` Check that it is running, and that its CORS headers allow this page and the request headers ${names}.`;
    return `Cannot reach ${this.route.label}: ${cause}.${this.route.inPage ? advice : ''}`;
  }
}
