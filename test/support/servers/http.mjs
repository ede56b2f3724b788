import { once } from 'node:events';
import { createServer } from 'node:http';

export const MCP_HEADERS = ['Content-Type', 'MCP-Protocol-Version', 'Mcp-Session-Id', 'Mcp-Method', 'Mcp-Name'];

/**
 * Serves `handle` on loopback until the test ends. `t` is anything with `after`.
 *
 * `cors` is `true` for a server that allows every header, or `{ allow, expose }` with lists of header names.
 * `guard(request, response)` sees each request first, and returns true if it has answered.
 */
export async function serveHttp(t, handle, { cors, guard, port = 0 } = {}) {
  const requests = [];
  const http = createServer(async (request, response) => {
    if (cors) {
      const { allow = [request.headers['access-control-request-headers'] ?? ''], expose = ['Mcp-Session-Id'] } = cors;
      response.setHeader('access-control-allow-origin', '*');
      response.setHeader('access-control-allow-methods', 'GET, POST, DELETE');
      response.setHeader('access-control-allow-headers', allow.join(', '));
      response.setHeader('access-control-expose-headers', expose.join(', '));
    }
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    if (!(await guard?.(request, response))) await handle(request, response);
  });
  // Under load, a client may reuse a connection just as the server times it out.
  http.keepAliveTimeout = 0;
  await once(http.listen(port, '127.0.0.1'), 'listening');
  const dropConnections = () => http.closeAllConnections();
  const close = () => {
    http.close();
    dropConnections();
  };
  t.after(close);
  const origin = `http://127.0.0.1:${http.address().port}`;
  return { origin, url: `${origin}/mcp`, requests, dropConnections, close };
}
