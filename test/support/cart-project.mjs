import assert from 'node:assert/strict';
import { eventually, startOpen } from './cli.mjs';
import { newProfile, visit } from './page.mjs';
import { shopEntry, shopProject } from './shop-project.mjs';

/** Carts live in memory, and `total` has a bug. */
const CART_SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { z } from 'zod';

const fresh = (prefix) => prefix + randomBytes(4).toString('hex');
const carts = new Map();
const reads = { readOnlyHint: true };
const tools = {
  report: [reads, () => ({ open: 2, trace: fresh('tr_'), at: new Date().toISOString() })],
  unhinted: [undefined, () => ({ open: 2, trace: fresh('tr_') })],
  create_cart: [undefined, (_, id = fresh('c_')) => (carts.set(id, []), 'Created cart **' + id + '**')],
  add_item: [undefined, ({ cart }) => ({ count: carts.get(cart).push(5) })],
  get_cart: [reads, ({ cart }) => ({ cart, total: carts.get(cart).length })],
};
const server = new McpServer({ name: 'shop', version: '1.0.0' });
for (const [name, [annotations, run]] of Object.entries(tools)) {
  server.registerTool(name, { annotations, inputSchema: { cart: z.string().optional() } }, (input) => {
    appendFileSync(new URL('journal.txt', import.meta.url), name + '\\n');
    const answer = run(input);
    return { content: [{ type: 'text', text: typeof answer === 'string' ? answer : JSON.stringify(answer) }] };
  });
}
await server.connect(new StdioServerTransport());
`;

export function cartProject(files, servers = { shop: shopEntry('shop') }) {
  const project = shopProject({ servers, files: { 'server.mjs': CART_SERVER, ...files } });
  const edit = (from, to) => {
    assert.ok(project.read('server.mjs').includes(from), from);
    project.write('server.mjs', project.read('server.mjs').replaceAll(from, to));
  };
  return { ...project, edit };
}

export async function openShop(t, files, args = []) {
  const project = cartProject(files);
  const page = await visit(await newProfile(t), (await startOpen(t, project.root, args)).url);
  const api = (method, ...args) =>
    page.evaluate(([name, rest]) => document.querySelector('mcp-inspector').inspector[name](...rest), [method, args]);
  await eventually(() => api('listTools', 'shop'));
  const evidenceOf = (id) => JSON.parse(project.read(`.mcp-inspector/evidence/${id}.json`)).calls[id];
  return {
    ...project,
    page,
    api,
    call: (tool, input) => api('callTool', { server: 'shop', tool, input }),
    measured: (id) => eventually(() => (assert.ok(evidenceOf(id).controls), evidenceOf(id)), 60_000),
    listed: (id) => eventually(() => assert.ok(project.read('.vscode/inspector-records.json').includes(id))),
  };
}

export async function flagCart({ call, api }) {
  const [cart] = /c_\w+/.exec((await call('create_cart')).output[0].text);
  await call('report');
  await call('add_item', { cart });
  const { id } = await call('get_cart', { cart });
  await api('rate', id, 'bad', 'The total is 5');
  return id;
}
