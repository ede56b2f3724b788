import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';
import { splitCredentials } from '../../transport/links/credentials.js';
import type { HttpConfig } from '../servers/server-config.js';

const MAX_REDIRECTS = 5;

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Another address on the server's origin. */
  url?: URL;
}

export const isOk = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300;

export const isEventStream = (response: IncomingMessage): boolean =>
  isOk(response) && /^text\/event-stream/i.test(response.headers['content-type'] ?? '');

/** Resolves when the stream ends, and rejects when it breaks. */
export async function readEvents(
  response: IncomingMessage,
  onEvent: (event: EventSourceMessage) => void,
  onRetry?: (delayMs: number) => void,
): Promise<void> {
  const parser = createParser({ onEvent, onRetry });
  for await (const text of response.setEncoding('utf8')) parser.feed(text as string);
}

/** Requests to one configured server. Not `fetch`, which gives up on a tool that takes over five minutes. */
export class HttpClient {
  readonly url: URL;
  private readonly headers: Record<string, string>;

  constructor(config: HttpConfig) {
    const { url, headers } = splitCredentials(config.url, config.headers ?? {});
    this.url = url;
    this.headers = Object.fromEntries(headers);
  }

  async send(request: HttpRequest, redirects = 0): Promise<IncomingMessage> {
    const { method, body, signal, url = this.url } = request;
    // Another origin would get the configured headers.
    if (url.origin !== this.url.origin) throw new Error(`It points to another origin, ${url.origin}`);
    const headers = {
      ...this.headers,
      accept: method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...request.headers,
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const start = url.protocol === 'https:' ? secureRequest : plainRequest;
      start(url, { method, headers, signal }, resolve).on('error', reject).end(body);
    });
    const { statusCode } = response;
    const { location } = response.headers;
    if (!(statusCode === 307 || statusCode === 308) || !location || redirects >= MAX_REDIRECTS) return response;
    response.resume();
    return this.send({ ...request, url: new URL(location, url) }, redirects + 1);
  }
}
