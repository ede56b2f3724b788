import {
  type AuthProvider,
  type OAuthClientProvider,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { redactor } from '../../model/secrets/redactor.js';
import { publicUrl } from '../../model/servers/redact.js';
import { markNumbers } from '../../util/json/json.js';
import { guardProvider } from './auth-provider.js';
import { channelFetch } from './channel-fetch.js';
import type { HostedServer } from './channel.js';
import { splitCredentials } from './credentials.js';
import { type HttpRoute, HttpMonitor } from './http-monitor.js';
import type { Link, LinkEvents } from './link.js';
import type { ServerTarget } from '../types.js';
import { untilAborted } from '../../util/async.js';

const TERMINATE_TIMEOUT_MS = 1000;

/** The SDK stringifies what it sends. `HttpMonitor` then puts back the digits that this marks. */
function keepingDigits(inner: Transport): Transport {
  const send = inner.send.bind(inner);
  inner.send = (message, options) => send(markNumbers(message), options);
  return inner;
}

function link(route: HttpRoute, events: LinkEvents, provider?: AuthProvider | OAuthClientProvider): Link {
  const { url, redact } = route;
  const monitor = new HttpMonitor(route, events);
  const options = { fetch: monitor.fetch.bind(monitor), authProvider: provider && guardProvider(provider, events) };
  if (route.sse) {
    const transport = new SSEClientTransport(url, options);
    // Left alone, the stream would reconnect into a new session that has had no handshake.
    transport.onerror = (error) => {
      if (error instanceof SseError && monitor.sawEndpoint) events.lost("The server's event stream ended.");
    };
    return { transport: keepingDigits(transport), redact, http: monitor };
  }
  const transport = new StreamableHTTPClientTransport(url, options);
  return {
    transport: keepingDigits(transport),
    redact,
    http: monitor,
    async endSession() {
      // A failure reaches the log through `onerror`, and the connection closes either way.
      await Promise.allSettled([untilAborted(transport.terminateSession(), AbortSignal.timeout(TERMINATE_TIMEOUT_MS))]);
    },
  };
}

export function httpLink(target: ServerTarget, sse: boolean, events: LinkEvents): Link {
  const address = String(target.url);
  const { url, headers } = splitCredentials(address, target.headers ?? {});
  const tokens = new Set<string>();
  const route: HttpRoute = {
    url,
    sse,
    label: publicUrl(address),
    inPage: 'document' in globalThis,
    headers,
    redact: redactor({ named: [...headers], url: address }, () => [...tokens]),
    send(to, init) {
      tokens.add(new Headers(init?.headers).get('authorization') ?? '');
      return fetch(to, init);
    },
  };
  return link(route, events, target.authProvider as AuthProvider | OAuthClientProvider | undefined);
}

export function hostedHttpLink({ open, label }: HostedServer, sse: boolean, events: LinkEvents): Link {
  const tunnel = channelFetch(open, events);
  // The SDK needs some URL. It is never requested: the host knows the real one, and hides its own secrets.
  const url = new URL('http://hosted.invalid/');
  const route: HttpRoute = { url, sse, label, send: tunnel.fetch, redact: (text) => text };
  return { ...link(route, events), release: tunnel.close };
}
