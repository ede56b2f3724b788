import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, inputRequired, Server } from '@modelcontextprotocol/server';
import { CAPABILITIES, createFeatures, text } from './features.mjs';
import { serveHttp } from './http.mjs';

/** A server on SDK 2.x. Over HTTP each request gets its own, so changes go out through the handler's `notifier`. */
export function sdk2Server(features, notifier) {
  const server = new Server({ name: 'sdk2', version: '2.0.0' }, { capabilities: CAPABILITIES });
  server.setRequestHandler('tools/list', features.listTools);
  server.setRequestHandler('resources/list', features.listResources);
  server.setRequestHandler('resources/read', features.readResource);
  server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal, notify, log, inputResponses } }) =>
    features.callTool(params, {
      signal,
      notify,
      log,
      progressToken: params._meta?.progressToken,
      ask: (question) =>
        inputResponses ? text(inputResponses.question) : inputRequired({ inputRequests: { question } }),
      toolsChanged: () => (notifier ? notifier.toolsChanged() : server.sendToolListChanged()),
      resourceUpdated: (uri) => (notifier ? notifier.resourceUpdated(uri) : server.sendResourceUpdated({ uri })),
    }),
  );
  return server;
}

/** Takes the options of `serveHttp`, and `modernOnly` for a server that speaks nothing before 2026-07-28. */
export function serveSdk2(t, { modernOnly, ...options } = {}) {
  const features = createFeatures();
  const handler = createMcpHandler(() => sdk2Server(features, handler.notify), {
    legacy: modernOnly ? 'reject' : 'stateless',
  });
  t.after(() => handler.close());
  return serveHttp(t, toNodeHandler(handler), options);
}
