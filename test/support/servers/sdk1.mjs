import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { CAPABILITIES, createFeatures, QUESTIONS, text } from './features.mjs';
import { serveHttp } from './http.mjs';

/** A server on SDK 1.x. Beside the shared tools it has `needs_url`, which fails as 2025-11-25 allows. */
export function sdk1Server(features = createFeatures()) {
  const server = new Server({ name: 'sdk1', version: '1.0.0' }, { capabilities: CAPABILITIES });
  const subscribed = new Set();
  let logLevel;
  const acknowledge = (schema, act) => server.setRequestHandler(schema, ({ params }) => (act(params), {}));
  acknowledge(types.SubscribeRequestSchema, ({ uri }) => subscribed.add(uri));
  acknowledge(types.UnsubscribeRequestSchema, ({ uri }) => subscribed.delete(uri));
  acknowledge(types.SetLevelRequestSchema, ({ level }) => (logLevel = level));
  server.setRequestHandler(types.ListToolsRequestSchema, features.listTools);
  server.setRequestHandler(types.ListResourcesRequestSchema, features.listResources);
  server.setRequestHandler(types.ReadResourceRequestSchema, features.readResource);
  server.setRequestHandler(
    types.CallToolRequestSchema,
    ({ params }, { signal, sendNotification: notify, sendRequest }) => {
      if (params.name === 'needs_url') throw new types.UrlElicitationRequiredError([QUESTIONS.url.params]);
      return features.callTool(params, {
        signal,
        notify,
        progressToken: params._meta?.progressToken,
        ask: async (question) => text(await sendRequest(question, types.ResultSchema)),
        log: (level, data) =>
          logLevel === level && notify({ method: 'notifications/message', params: { level, data } }),
        toolsChanged: () => server.sendToolListChanged(),
        resourceUpdated: (uri) =>
          subscribed.has(uri) && notify({ method: 'notifications/resources/updated', params: { uri } }),
      });
    },
  );
  return server;
}

/** Streamable HTTP with sessions. Takes the options of `serveHttp`, and `json` for replies that are not streams. */
export async function serveSdk1(t, { json, ...options } = {}) {
  const sessions = new Map();
  async function handle(request, response) {
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (id) return sessions.get(id).handleRequest(request, response);
    const transport = new StreamableHTTPServerTransport({
      enableJsonResponse: json,
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (newId) => sessions.set(newId, transport),
      onsessionclosed: (oldId) => sessions.delete(oldId),
    });
    await sdk1Server().connect(transport);
    await transport.handleRequest(request, response);
  }
  return { ...(await serveHttp(t, handle, options)), sessions };
}

/** The HTTP+SSE transport of 2024-11-05. */
export function serveSse(t, options) {
  const sessions = new Map();
  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const session = pathname === '/messages' && sessions.get(searchParams.get('sessionId'));
    if (session) return session.handlePostMessage(request, response);
    if (request.method !== 'GET' || pathname !== '/mcp') return response.writeHead(404).end('Not found');
    const transport = new SSEServerTransport('/messages', response);
    sessions.set(transport.sessionId, transport);
    await sdk1Server().connect(transport);
  }
  return serveHttp(t, handle, options);
}
