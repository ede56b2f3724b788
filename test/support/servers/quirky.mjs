import { randomUUID } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { serveHttp } from './http.mjs';

export const JSON_TYPE = { 'content-type': 'application/json' };
export const STREAM_TYPE = { 'content-type': 'text/event-stream' };
export const event = (message) => `data: ${typeof message === 'string' ? message : JSON.stringify(message)}\n\n`;
export const rpcError = (id, code, message) => ({ jsonrpc: '2.0', id, error: { code, message } });

/** The reply of a plain server, whose tool `echo` gives back its `text`. */
export function plainReply({ id, method, params }, { revision = '2025-11-25', capabilities = { tools: {} } } = {}) {
  if (id === undefined || !method) return undefined;
  const isModern = revision >= '2026';
  const cache = isModern && { ttlMs: 0, cacheScope: 'private' };
  const result = {
    'server/discover': isModern && { supportedVersions: [revision], capabilities, ...cache },
    initialize: !isModern && { protocolVersion: revision, capabilities, serverInfo: { name: 'quirky', version: '1' } },
    ping: !isModern && {},
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }], ...cache },
    'tools/call': { content: [{ type: 'text', text: params?.arguments?.text ?? '' }] },
  }[method];
  if (!result) return rpcError(id, -32601, 'Method not found');
  return { jsonrpc: '2.0', id, result: { ...(isModern && { resultType: 'complete' }), ...result } };
}

/**
 * A plain HTTP server with one thing odd about it. A quirk may have:
 * - `revision`, `capabilities`; `sessions`, `stream` (a GET opens one) and `sse` (HTTP+SSE only).
 * - `first(exchange)`, which sees each request first, and returns something truthy if it has dealt with it.
 * - `send(exchange)`, which sends the reply in place of a JSON body. `forget(exchange)` refuses an old session.
 *
 * An exchange is `{ request, response, message, reply, push, state }`; `push` writes to the GET stream.
 */
export async function serveQuirk(t, quirk = {}, options = {}) {
  const state = { sessions: new Set(), messages: [], queued: [] };
  const push = (message) => (state.stream ? state.stream.write(event(message)) : state.queued.push(message));

  function openStream(response, type = STREAM_TYPE) {
    state.stream = response.writeHead(200, type);
    response.write(quirk.sse ? 'retry: 50\nevent: endpoint\ndata: /messages\n\n' : 'retry: 50\n\n');
    response.on('close', () => state.stream === response && (state.stream = undefined));
    state.queued.splice(0).forEach(push);
    return true;
  }

  async function handle(request, response) {
    const message = request.method === 'POST' ? JSON.parse(await readText(request)) : {};
    if (request.method === 'POST') state.messages.push(message);
    const reply = plainReply(message, quirk);
    const exchange = { request, response, message, reply, push, state, openStream };
    if (await quirk.first?.(exchange)) return;
    if (quirk.sessions && message.method === 'initialize') {
      const id = randomUUID();
      state.sessions.add(id);
      response.setHeader('mcp-session-id', id);
    } else if (quirk.sessions && !state.sessions.has(request.headers['mcp-session-id'])) {
      if (!request.headers['mcp-session-id']) return response.writeHead(400).end('A session id is required');
      return quirk.forget ? quirk.forget(exchange) : response.writeHead(404).end();
    }
    if (request.method === 'GET' && (quirk.stream || quirk.sse)) return openStream(response);
    if (request.method !== 'POST' || (quirk.sse && request.url !== '/messages')) return response.writeHead(405).end();
    if (reply && quirk.send) return quirk.send(exchange);
    if (reply && !quirk.sse) return response.writeHead(200, JSON_TYPE).end(JSON.stringify(reply));
    response.writeHead(202).end();
    if (reply) push(reply);
  }

  const server = await serveHttp(t, handle, options);
  const count = (method) => state.messages.filter((message) => message.method === method).length;
  return { ...server, state, count, restart: () => (state.sessions.clear(), server.dropConnections()) };
}
