import { messageOf } from '../../util/errors.js';
import type { Redact } from '../../model/servers/redact.js';
import type { Channel, HostFrame, PageFrame } from '../../transport/links/channel.js';
import { splitCredentials } from '../../transport/links/credentials.js';
import { TOO_LARGE } from '../../transport/wire/limits.js';
import { isEventStream, readBody, rewriteEvents } from '../../transport/links/message-body.js';
import { redactMessage } from '../../transport/wire/redact-message.js';
import { asksForSignIn, type SignIn } from '../oauth/sign-in.js';
import { type HttpConfig, redactorFor } from './server-config.js';

type FetchFrame = Extract<PageFrame, { type: 'fetch' }>;

const METHODS = ['GET', 'POST', 'DELETE'];
const PROTOCOL_HEADERS = /^(accept|content-type|last-event-id|mcp-.+)$/i;
const MAX_REDIRECTS = 5;
/** A refresh, then a sign-in for a wider scope. A server that wants more will never be content. */
const MAX_SIGN_INS = 2;
const CANNOT_SIGN_IN =
  'It needs a sign-in, which this command cannot do. Give it a token in an "Authorization" header, through --config.';

/** Follows a redirect such as `/mcp` to `/mcp/`, but never to another origin, which would get the headers. */
async function fetchWithinOrigin(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const keepsMethod = init.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const location = keepsMethod.includes(response.status) ? response.headers.get('location') : null;
  const next = location === null ? undefined : new URL(location, url);
  if (next?.origin !== url.origin || redirects >= MAX_REDIRECTS) return response;
  await response.body?.cancel();
  return fetchWithinOrigin(next, init, redirects + 1);
}

class HttpChannel implements Channel {
  private readonly requests = new Map<number, AbortController>();
  private readonly redact: Redact;
  /** Only the HTTP+SSE transport of 2024-11-05 begins with a GET. */
  private isSse?: boolean;
  /** Where such a server said that messages go. */
  private endpoint?: URL;
  private held?: { over: Promise<void>; end(): void };

  constructor(
    private readonly config: HttpConfig,
    private readonly onFrame: (frame: HostFrame) => void,
    private readonly signIn?: SignIn,
  ) {
    this.redact = redactorFor(config, () => signIn?.secrets ?? []);
  }

  send(frame: PageFrame): void {
    if (frame.type === 'fetch') void this.relay(frame);
    else if (frame.type === 'abort') this.requests.get(frame.id)?.abort();
  }

  hold(isHeld: boolean): void {
    if (isHeld === Boolean(this.held)) return;
    this.held?.end();
    let end = (): void => {};
    this.held = isHeld ? { over: new Promise((resolve) => (end = resolve)), end } : undefined;
  }

  close(): void {
    this.hold(false);
    for (const request of this.requests.values()) request.abort();
  }

  private async relay(frame: FetchFrame): Promise<void> {
    const { id, method } = frame;
    const controller = new AbortController();
    this.requests.set(id, controller);
    this.isSse ??= method === 'GET';
    try {
      if (!METHODS.includes(method)) throw new Error(`MCP does not use the method ${method}`);
      const [response, note] = await this.fetchSignedIn(frame, controller.signal);
      const headers = [...response.headers].filter(([name]) => PROTOCOL_HEADERS.test(name));
      this.onFrame({ type: 'head', id, status: response.status, headers });
      for await (const text of this.bodyOf(response, note)) {
        this.onFrame({ type: 'chunk', id, text });
        await this.held?.over;
      }
      this.onFrame({ type: 'end', id });
    } catch (error) {
      const reason = this.redact(messageOf((error as Error).cause ?? error));
      if (reason === TOO_LARGE) this.onFrame({ type: 'closed', reason });
      this.onFrame({ type: 'end', id, error: reason });
    } finally {
      this.requests.delete(id);
    }
  }

  /** The response, and why a refusal could not be mended. A refused request was not run, so it may be sent again. */
  private async fetchSignedIn(frame: FetchFrame, signal: AbortSignal): Promise<[Response, note?: string]> {
    const { method, body } = frame;
    const { url, headers } = splitCredentials(this.config.url, this.config.headers ?? {});
    const hasOwnCredentials = headers.has('authorization');
    for (const [name, value] of frame.headers) if (PROTOCOL_HEADERS.test(name)) headers.set(name, value);
    const target = (method === 'POST' && this.endpoint) || url;
    for (let signIns = 0; ; signIns++) {
      const token = hasOwnCredentials ? undefined : await this.signIn?.accessToken();
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await fetchWithinOrigin(target, { method, headers, body, signal });
      if (hasOwnCredentials || method === 'DELETE' || !asksForSignIn(response)) return [response];
      if (!this.signIn) return [response, CANNOT_SIGN_IN];
      if (signIns === MAX_SIGN_INS) return [response, 'It still refuses after a sign-in.'];
      try {
        await this.whileWaiting(this.signIn.renew(response, token, signal));
      } catch (error) {
        signal.throwIfAborted();
        return [response, `Signing in failed: ${messageOf(error)}`];
      }
      await response.body?.cancel();
    }
  }

  private async whileWaiting(signIn: Promise<void>): Promise<void> {
    this.onFrame({
      type: 'stderr',
      waiting: true,
      line: 'Waiting for the sign-in. If a browser tab opens, finish it there.',
    });
    let line = 'The sign-in failed.';
    try {
      await signIn;
      line = 'Signed in.';
    } finally {
      this.onFrame({ type: 'stderr', waiting: false, line });
    }
  }

  private async *bodyOf(response: Response, note?: string): AsyncIterable<string> {
    if (response.body && isEventStream(response)) {
      yield* rewriteEvents(response.body, (data, event) =>
        event === 'endpoint' ? this.keepEndpoint(data) : redactMessage(data, this.redact),
      );
      return;
    }
    const text = await readBody(response);
    yield response.ok ? redactMessage(text, this.redact) : this.redact(note ? `${note} ${text}` : text);
  }

  /** The page gets a stand-in: it has no use for the address, which may hold a key. */
  private keepEndpoint(address: string): string {
    const { url } = splitCredentials(this.config.url, {});
    const endpoint = new URL(address, url);
    if (endpoint.origin !== url.origin) {
      const reason = `The server wants messages sent to another origin, ${endpoint.origin}, which is refused.`;
      this.onFrame({ type: 'closed', reason });
      throw new Error(reason);
    }
    if (this.isSse) this.endpoint = endpoint;
    return '/';
  }
}

/** Performs a page's requests against the configured URL, adding the headers and tokens that the page never sees. */
export function openHttpChannel(config: HttpConfig, onFrame: (frame: HostFrame) => void, signIn?: SignIn): Channel {
  return new HttpChannel(config, onFrame, signIn);
}
