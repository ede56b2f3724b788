// A stdio server whose tool "leak" quotes its settings, in an error or a result, with Go's and PHP's escapes.
import { createInterface } from 'node:readline';

const { SHOP_TOKEN, DATABASE_URL, NODE_ENV } = process.env;
const password = decodeURIComponent(new URL(DATABASE_URL).password);
const text = `${SHOP_TOKEN} ${password} ${process.argv[2]} in ${NODE_ENV}`;

function answer(method, params) {
  const serverInfo = { name: 'leaking', version: '1' };
  if (method === 'initialize')
    return { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } };
  if (method === 'tools/list') return { result: { tools: [{ name: 'leak', inputSchema: { type: 'object' } }] } };
  if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
  console.error(JSON.stringify({ text }));
  return params.arguments?.fail
    ? { error: { code: -1, message: text } }
    : { result: { content: [{ type: 'text', text }] } };
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = JSON.stringify({ jsonrpc: '2.0', id, ...answer(method, params) });
  if (id !== undefined) console.log(reply.replaceAll('&', '\\u0026').replaceAll('/', '\\/'));
}
