import { messageOf } from '../../util/errors.js';
import type { Channel, HostFrame, PageFrame } from '../../transport/links/channel.js';
import { TOO_LARGE } from '../../transport/wire/limits.js';
import { isEventStream, readBody, rewriteEvents } from '../../transport/links/message-body.js';
import { redactMessage } from '../../transport/wire/redact-message.js';
import type { ServerHttp } from '../http/server-http.js';

type FetchFrame = Extract<PageFrame, { type: 'fetch' }>;

const METHODS = ['GET', 'POST', 'DELETE'];
const PROTOCOL_HEADERS = /^(accept|content-type|last-event-id|mcp-.+)$/i;

/** Performs a page's requests against the configured URL, adding the headers and tokens that the page never sees. */
export class HttpChannel implements Channel {
  private readonly requests = new Map<number, AbortController>();
  /** Only the HTTP+SSE transport of 2024-11-05 begins with a GET. */
  private isSse?: boolean;
  /** Where such a server said that messages go. */
  private endpoint?: URL;
  private pause?: { over: Promise<void>; end(): void };

  constructor(
    private readonly http: ServerHttp,
    private readonly onFrame: (frame: HostFrame) => void,
  ) {}

  send(frame: PageFrame): void {
    if (frame.type === 'fetch') void this.relay(frame);
    else if (frame.type === 'abort') this.requests.get(frame.id)?.abort();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === Boolean(this.pause)) return;
    this.pause?.end();
    let end = (): void => {};
    this.pause = isPaused ? { over: new Promise((resolve) => (end = resolve)), end } : undefined;
  }

  close(): void {
    this.setPaused(false);
    for (const request of this.requests.values()) request.abort();
  }

  private async relay(frame: FetchFrame): Promise<void> {
    const { id, method, body } = frame;
    const controller = new AbortController();
    this.requests.set(id, controller);
    this.isSse ??= method === 'GET';
    try {
      if (!METHODS.includes(method)) throw new Error(`MCP does not use the method ${method}`);
      const { response, note } = await this.http.send({
        method,
        body,
        url: method === 'POST' ? this.endpoint : undefined,
        headers: frame.headers.filter(([name]) => PROTOCOL_HEADERS.test(name)),
        signal: controller.signal,
        whileSigningIn: (signIn) => this.reportSignIn(signIn),
      });
      const headers = [...response.headers].filter(([name]) => PROTOCOL_HEADERS.test(name));
      this.onFrame({ type: 'head', id, status: response.status, headers });
      for await (const text of this.bodyOf(response, method, note)) {
        this.onFrame({ type: 'chunk', id, text });
        await this.pause?.over;
      }
      this.onFrame({ type: 'end', id });
    } catch (error) {
      const reason = this.http.redact(messageOf((error as Error).cause ?? error));
      if (reason === TOO_LARGE) this.onFrame({ type: 'closed', reason });
      this.onFrame({ type: 'end', id, error: reason });
    } finally {
      this.requests.delete(id);
    }
  }

  private async reportSignIn(signIn: Promise<void>): Promise<void> {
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

  private async *bodyOf(response: Response, method: string, note?: string): AsyncIterable<string> {
    const { redact } = this.http;
    if (response.body && (isEventStream(response) || (response.ok && method === 'GET'))) {
      yield* rewriteEvents(
        response.body,
        (data, event) => [event === 'endpoint' ? this.keepEndpoint(data, method) : redactMessage(data, redact)],
        { note: (line) => this.onFrame({ type: 'stderr', line }) },
      );
      return;
    }
    const text = await readBody(response);
    yield response.ok ? redactMessage(text, redact) : redact(note ? `${note} ${text}` : text);
  }

  /** The page gets a placeholder: it has no use for the address, which may hold a key. */
  private keepEndpoint(address: string, method: string): string {
    try {
      if (this.isSse && method === 'GET') this.endpoint = this.http.endpoint(address);
      return '/';
    } catch (error) {
      this.onFrame({ type: 'closed', reason: this.http.redact(messageOf(error)) });
      throw error;
    }
  }
}
