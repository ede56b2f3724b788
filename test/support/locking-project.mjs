import { shopEntry, shopProject } from './shop-project.mjs';

/** One process at a time may hold `db.lock`: from its start, or with LAZY from its first call. */
const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';

const file = new URL('db.lock', import.meta.url);
let isOpen = false;
function open() {
  if (isOpen) return;
  try {
    writeFileSync(file, '', { flag: 'wx' });
  } catch {
    if (process.env.SILENT) process.exit(3);
    throw new Error('database is locked');
  }
  isOpen = true;
  process.on('exit', () => rmSync(file));
}
if (!process.env.LAZY) open();
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('add', {}, () => (open(), { content: [{ type: 'text', text: 'Added' }] }));
const tools = { total: () => 'Total: 1', trace: () => 'Items: 1, trace ' + crypto.randomUUID(), account: () => { throw new Error('The account is locked'); } };
for (const [name, run] of Object.entries(tools)) {
  server.registerTool(name, { annotations: { readOnlyHint: true } }, () => {
    open();
    appendFileSync(new URL('journal.txt', import.meta.url), process.pid + '\\n');
    return { content: [{ type: 'text', text: run() }] };
  });
}
await server.connect(new StdioServerTransport());
`;

export const lockingProject = (env) =>
  shopProject({
    servers: { shop: shopEntry('shop', env) },
    files: {
      'server.mjs': SERVER,
      '.mcp-inspector/tests/total.json': { steps: [{ tool: 'total', expect: { contains: 'Total: 1' } }] },
    },
  });
