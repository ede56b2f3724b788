import type { OpenChannel } from './channel.js';
import type { LinkEvents } from './link.js';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

interface OpenRequest {
  respond(response: Response): void;
  fail(error: unknown): void;
  release(): void;
  body?: ReadableStreamDefaultController<Uint8Array>;
}

const BODILESS = [204, 205, 304];

/** A `fetch` that the host performs, against the one URL that it was given for this server. */
export function channelFetch(open: OpenChannel, events: LinkEvents): { fetch: Fetch; close(): void | Promise<void> } {
  const requests = new Map<number, OpenRequest>();
  const encoder = new TextEncoder();
  const signIns: (() => void)[] = [];
  let nextId = 0;

  const end = (id: number, error?: unknown): void => {
    const request = requests.get(id);
    requests.delete(id);
    request?.release();
    if (!error) return request?.body?.close();
    request?.fail(error);
    request?.body?.error(error);
  };
  const abort = (id: number, reason: unknown): void => {
    if (requests.has(id)) channel.send({ type: 'abort', id });
    end(id, reason ?? new Error('Aborted'));
  };

  const channel = open((frame) => {
    if (frame.type === 'closed') return events.lost(frame.reason, frame);
    if (frame.type === 'stderr') {
      if (frame.waiting) void events.waitForUser(() => new Promise<void>((resume) => signIns.push(resume)));
      else if (frame.waiting === false) signIns.pop()?.();
      if (frame.waiting !== undefined) events.signIns(signIns.length);
      return events.traffic({ kind: 'stderr', text: frame.line });
    }
    if (frame.type === 'stdout' || frame.type === 'started' || frame.type === 'wanted') return;
    const request = requests.get(frame.id);
    if (!request) return;
    if (frame.type === 'chunk') request.body?.enqueue(encoder.encode(frame.text));
    else if (frame.type === 'end') end(frame.id, frame.error && new Error(frame.error));
    else {
      const body = new ReadableStream<Uint8Array>({
        start: (controller) => void (request.body = controller),
        cancel: (reason) => abort(frame.id, reason),
      });
      request.respond(new Response(BODILESS.includes(frame.status) ? null : body, frame));
    }
  });

  const fetch: Fetch = (_url, { method = 'GET', headers, body, signal } = {}) =>
    new Promise((respond, fail) => {
      signal?.throwIfAborted();
      const id = nextId++;
      const onAbort = (): void => abort(id, signal?.reason);
      // One signal serves a whole connection, so a listener left on it would keep every request alive.
      requests.set(id, { respond, fail, release: () => signal?.removeEventListener('abort', onAbort) });
      signal?.addEventListener('abort', onAbort);
      channel.send({ type: 'fetch', id, method, headers: [...new Headers(headers)], body: body as string | undefined });
    });

  return { fetch, close: () => channel.close() };
}
