import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { serveHttp } from './http.mjs';

/** An app without the library. A test speaks through its `ask`, and reads what it was `told`. */
const PUPPET = `<!doctype html><p>Puppet</p><script>
  localStorage.setItem('starts', Number(localStorage.getItem('starts')) + 1);
  const waiting = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  window.told = {};
  window.tell = (method, params) => post({ method, params });
  window.ask = (method, params) => new Promise((resolve) => {
    const id = waiting.size;
    waiting.set(id, resolve);
    post({ id, method, params });
  });
  addEventListener('message', ({ data: { id, method, params, result, error } }) => {
    if (!method) return waiting.get(id)(result ?? error);
    told[method.split('/').at(-1)] = params;
    if (id !== undefined) post({ id, result: {} });
  });
  ask('ui/initialize', { protocolVersion: '2026-01-26', appInfo: { name: 'puppet', version: '1' }, appCapabilities: {} })
    .then((result) => { told.initialize = result; tell('ui/notifications/initialized', {}); });
</script>`;

const tool = (name, ui, annotations) => ({ name, inputSchema: { type: 'object' }, annotations, _meta: { ui } });
const SAFE = { readOnlyHint: true };
const TOOLS = [
  tool('show', { resourceUri: 'ui://test/app' }, SAFE),
  tool('peek', { visibility: ['app'] }, SAFE),
  tool('private', { visibility: ['model'] }, SAFE),
  tool('wipe'),
];

/** Serves whatever `create` makes over HTTP on loopback. */
export function serveCreated(t, create) {
  const handler = createMcpHandler(create, { legacy: 'stateless' });
  t.after(() => handler.close());
  return serveHttp(t, toNodeHandler(handler), { cors: true });
}

/** A server whose tool `show` has an app. Change `resource` to change the app; `calls` names the tools that ran. */
export async function serveApp(t) {
  const state = { calls: [], resource: { text: PUPPET } };
  const served = await serveCreated(t, () => {
    const server = new Server({ name: 'apps', version: '1.0.0' }, { capabilities: { tools: {}, resources: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: TOOLS }));
    server.setRequestHandler('resources/list', () => ({ resources: [] }));
    server.setRequestHandler('resources/read', ({ params: { uri } }) => {
      if (!state.resource) throw new Error('No such resource');
      return { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', ...state.resource }] };
    });
    server.setRequestHandler('tools/call', ({ params: { name } }, { mcpReq }) => {
      state.calls.push(name);
      state.capabilities = mcpReq.envelope?.['io.modelcontextprotocol/clientCapabilities'];
      return { content: [{ type: 'text', text: `Plain ${name}` }] };
    });
    return server;
  });
  return Object.assign(state, served);
}
