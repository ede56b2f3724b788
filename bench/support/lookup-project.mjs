// A project with one quick, read-only server, and a plain SDK client to hold the inspector against.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { shopProject } from '../../test/support/shop-project.mjs';

const serverOf = (startMs) => `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const EDITION = 0;
await new Promise((resolve) => setTimeout(resolve, ${startMs}));
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('look_up', { inputSchema: { id: z.number() }, annotations: { readOnlyHint: true } }, ({ id }) => ({
  content: [{ type: 'text', text: JSON.stringify({ id, price: 5, stock: id || !EDITION ? 'low' : 'none' }) }],
}));
await server.connect(new StdioServerTransport());
`;

const answerOf = (id) => ({ id, price: 5, stock: 'low' });
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** Only the answer of the first flag depends on the edition. */
export function lookupProject({ flags = 0, good = 0, tests = 0, startMs = 0 }) {
  const records = times(flags + good, (id) => ({
    id: `record-${id}`,
    server: 'shop',
    toolName: 'look_up',
    input: JSON.stringify({ id }),
    output: [{ type: 'text', text: JSON.stringify(answerOf(id)) }],
    rating: id < flags ? 'bad' : 'good',
    priority: id < flags ? id + 1 : 0,
    createdAt: new Date(Date.UTC(2026, 0, 1, 0, 0, id)).toISOString(),
  }));
  const testOf = (id) => ({
    server: 'shop',
    steps: [{ tool: 'look_up', input: { id }, expect: { like: answerOf(id) } }],
  });
  const files = Object.fromEntries(times(tests, (n) => [`.mcp-inspector/tests/t${n}.json`, testOf(n + 1)]));
  const project = shopProject({ flags: records, files: { 'server.mjs': serverOf(startMs), ...files } });
  const save = (edition) =>
    project.write('server.mjs', serverOf(startMs).replace('EDITION = 0', `EDITION = ${edition}`));
  return { ...project, save };
}

export async function plainClient({ root }) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  // The inspector passes its whole environment on, and a variable such as NODE_EXTRA_CA_CERTS slows Node's start.
  const command = { command: process.execPath, args: ['server.mjs'], cwd: root, env: process.env };
  await client.connect(new StdioClientTransport(command));
  await client.listTools();
  return { call: (id) => client.callTool({ name: 'look_up', arguments: { id } }), close: () => client.close() };
}

/** The time to the last answer. @param starts How many calls each process gets, one process after another. */
export async function plainTime(project, starts) {
  const start = performance.now();
  let end;
  for (const calls of starts) {
    const client = await plainClient(project);
    for (let id = 1; id <= calls; id++) await client.call(id);
    end = performance.now();
    await client.close();
  }
  return end - start;
}
