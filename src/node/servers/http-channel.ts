import { messageOf } from '../../model/errors.js';
import type { Channel, HostFrame, PageFrame } from '../../transport/channel.js';
import { splitCredentials } from '../../transport/credentials.js';
import { type HttpConfig, redactorFor } from './server-config.js';

const METHODS = ['GET', 'POST', 'DELETE'];
const PROTOCOL_HEADERS = /^(accept|content-type|last-event-id|mcp-.+)$/i;
const MAX_REDIRECTS = 5;

/** Follows a redirect such as `/mcp` to `/mcp/`, but never to another origin, which would get the headers. */
async function fetchWithinOrigin(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const location = [307, 308].includes(response.status) ? response.headers.get('location') : null;
  const next = location === null ? undefined : new URL(location, url);
  if (next?.origin !== url.origin || redirects >= MAX_REDIRECTS) return response;
  await response.body?.cancel();
  return fetchWithinOrigin(next, init, redirects + 1);
}

/** Performs a page's requests against the configured URL, adding the headers that the page never sees. */
export function openHttpChannel(config: HttpConfig, onFrame: (frame: HostFrame) => void): Channel {
  const redact = redactorFor(config);
  const requests = new Map<number, AbortController>();

  async function relay({ id, method, headers: asked, body }: Extract<PageFrame, { type: 'fetch' }>): Promise<void> {
    const controller = new AbortController();
    requests.set(id, controller);
    try {
      if (!METHODS.includes(method)) throw new Error(`MCP does not use the method ${method}`);
      const { url, headers } = splitCredentials(config.url, config.headers ?? {});
      for (const [name, value] of asked) if (PROTOCOL_HEADERS.test(name)) headers.set(name, value);
      const response = await fetchWithinOrigin(url, { method, headers, body, signal: controller.signal });
      const shown = [...response.headers].filter(([name]) => PROTOCOL_HEADERS.test(name));
      onFrame({ type: 'head', id, status: response.status, headers: shown });
      if (!response.ok) onFrame({ type: 'chunk', id, text: redact(await response.text()) });
      else if (response.body) {
        for await (const text of response.body.pipeThrough(new TextDecoderStream()))
          onFrame({ type: 'chunk', id, text });
      }
      onFrame({ type: 'end', id });
    } catch (error) {
      onFrame({ type: 'end', id, error: redact(messageOf((error as Error).cause ?? error)) });
    } finally {
      requests.delete(id);
    }
  }

  return {
    send(frame) {
      if (frame.type === 'fetch') void relay(frame);
      else if (frame.type === 'abort') requests.get(frame.id)?.abort();
    },
    close: () => requests.forEach((request) => request.abort()),
  };
}
