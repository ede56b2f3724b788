import { oneLine } from '../../util/format.js';

/** How long to wait on the server's event stream for a reply that was not in its own HTTP response. */
export const LATE_REPLY_MS = 2000;
export const REPLY_ON_STREAM =
  "The server accepted a request with HTTP 202. Its reply is awaited on the server's event stream.";
export const STREAMS_ON_POST = 'The server answers a POST with an HTTP+SSE stream, so that transport is tried.';

/** What a gateway says for a server that is down or slow. */
export const isOutage = (status = 0): boolean => status >= 502 && status <= 504;

/** Whether a server that refuses `initialize` with this status may speak HTTP+SSE. */
export const mayBeSse = (status = 0): boolean => status !== 401 && status !== 429 && !isOutage(status);

export function describeStatus(status: number, body: string): string {
  // A page is told neither a redirect's status nor its target.
  if (status === 0 || (status >= 300 && status < 400)) {
    return 'The server answered with a redirect, which is not followed. Use its final URL; a trailing slash may differ.';
  }
  const text = oneLine(body, 500);
  return `The server answered HTTP ${status}${text ? `: ${text}` : '.'}`;
}

/** What to try when connecting is refused, on a line of its own. */
export function adviceFor(status: number): string {
  if (status === 401 || status === 403) return '\nCheck the token or key, and what it allows.';
  if (status === 404 || status === 405) return "\nCheck the URL's path, which is often /mcp or /sse.";
  if (status === 429) return '\nWait, then try again.';
  return status >= 500 ? "\nSee the server's own log." : '';
}
