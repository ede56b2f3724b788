import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { ConnectionError, messageOf } from '../model/errors.js';
import { restoreNumbers } from '../model/json.js';
import { publicUrl, redactor, urlSecrets } from '../model/redact.js';
import { channelFetch, type Fetch } from './channel-fetch.js';
import type { HostedServer } from './channel.js';
import { splitCredentials } from './credentials.js';
import type { Link, LinkEvents } from './link.js';

const IN_PAGE = 'document' in globalThis;
const FAREWELL_MS = 1000;

/** Shows each message's text to `onText` just before the SDK parses it. */
async function watchBody(response: Response, onText: (text: string) => void): Promise<Response> {
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || !response.body || response.status === 204) return response;
  if (type.includes('application/json')) {
    const text = await response.text();
    onText(text);
    return new Response(text, response);
  }
  if (!type.includes('text/event-stream')) return response;
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ data }) => onText(data) });
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(watcher), response);
}

function describeNetworkError(error: unknown, address: string, direct: boolean): string {
  const cause = error instanceof Error && error.cause ? messageOf(error.cause) : messageOf(error);
  const advice = direct && IN_PAGE ? ' Check that it is running, and that its CORS headers allow this page.' : '';
  return `Cannot reach ${address}: ${cause}.${advice}`;
}

function link(
  url: URL,
  headers: Headers,
  send: Fetch,
  events: LinkEvents,
  hosted?: HostedServer,
): Omit<Link, 'redact'> {
  let sessionHidden = false;
  const fetch: Fetch = async (target, init = {}) => {
    const body = typeof init.body === 'string' ? restoreNumbers(init.body) : init.body;
    const response = await send(target, { ...init, body }).catch((error: unknown) => {
      if (init.signal?.aborted) throw error;
      const message = describeNetworkError(error, hosted?.label ?? publicUrl(url.href), !hosted);
      // In a page the SDK reads a TypeError on its probe as CORS, and goes on to the older handshake.
      const unreachable = new ConnectionError('unreachable', message);
      throw error instanceof TypeError ? new TypeError(message, { cause: unreachable }) : unreachable;
    });
    const sent = new Headers(init.headers);
    if (response.status === 404 && init.method === 'POST' && sent.has('mcp-session-id')) {
      events.lost('The server no longer knows this session (HTTP 404).');
    }
    const afterHandshake = sent.has('mcp-protocol-version') && !sent.has('mcp-method');
    sessionHidden = response.status === 400 && afterHandshake && !sent.has('mcp-session-id');
    return watchBody(response, events.text);
  };
  const transport = new StreamableHTTPClientTransport(url, { fetch, requestInit: { headers } });
  return {
    transport,
    diagnose: () =>
      sessionHidden && IN_PAGE && !hosted
        ? 'The server wants a session id that this page cannot read. Add the CORS header "Access-Control-Expose-Headers: Mcp-Session-Id" to its responses.'
        : undefined,
    async farewell() {
      // A failure reaches the log through `onerror`, and the connection closes either way.
      const patience = AbortSignal.timeout(FAREWELL_MS);
      await new Promise((done) => {
        patience.addEventListener('abort', done);
        transport.terminateSession().then(done, done);
      });
    },
  };
}

export function httpLink(address: string, given: Record<string, string>, events: LinkEvents): Link {
  const { url, headers } = splitCredentials(address, given);
  const redact = redactor([...headers.values(), ...urlSecrets(address)]);
  return { ...link(url, headers, (target, init) => fetch(target, init), events), redact };
}

export function hostedHttpLink(hosted: HostedServer, events: LinkEvents): Link {
  const tunnel = channelFetch(hosted.open, events);
  // The SDK needs some URL. It is never requested: the host knows the real one.
  const standIn = new URL('http://hosted.invalid/');
  return {
    ...link(standIn, new Headers(), tunnel.fetch, events, hosted),
    redact: (text) => text,
    release: tunnel.close,
  };
}
