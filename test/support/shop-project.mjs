import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepo, tempFolder } from './cli.mjs';

/** It notes each call, under the NAME that it was given, in the journal. Its rows are in the file DB, or in memory. */
const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';

const { NAME = 'bare', DB } = process.env;
let rows = DB && existsSync(DB) ? JSON.parse(readFileSync(DB, 'utf8')) : [];
const tools = {
  list: [{ readOnlyHint: true }, () => rows],
  add: [{ readOnlyHint: false, destructiveHint: false }, () => (rows = [...rows, 'new'])],
  clean: [{ readOnlyHint: false }, () => (rows = [])],
  delete_all: [undefined, () => (rows = [])],
  sql: [undefined, () => rows],
};
const server = new McpServer({ name: 'shop', version: '1.0.0' });
for (const [name, [annotations, run]] of Object.entries(tools)) {
  server.registerTool(name, { annotations, inputSchema: { sql: z.string().optional() } }, () => {
    appendFileSync(new URL('journal.txt', import.meta.url), NAME + ' ' + name + '\\n');
    const text = JSON.stringify(run());
    if (DB) writeFileSync(DB, JSON.stringify(rows));
    return { content: [{ type: 'text', text }] };
  });
}
await server.connect(new StdioServerTransport());
`;

export const POLICY = '.mcp-inspector/policy.json';

export const shopEntry = (name, env = {}, script = 'server.mjs') => ({
  command: process.execPath,
  args: [script],
  env: { NAME: name, ...env },
});

export const shopFlag = (server, tool, input = {}, text = '[]') => ({
  id: `${server}-${tool}`,
  server,
  toolName: tool,
  input: JSON.stringify(input),
  output: [{ type: 'text', text }],
  rating: 'bad',
  createdAt: '2026-01-01T00:00:00Z',
});

/** A project whose servers all run one script, with tools of every kind of hint. Values of `files` may be JSON. */
export function shopProject({ servers = { shop: shopEntry('shop') }, flags = [], files = {} } = {}) {
  const records = {};
  for (const flag of flags) (records[flag.toolName] ??= []).push(flag);
  const all = {
    'server.mjs': SERVER,
    'broken.mjs': 'const = 1;',
    '.mcp-inspector/tests/.keep': '',
    '.mcp.json': { mcpServers: servers },
    '.vscode/inspector-records.json': { version: 1, records },
    ...files,
  };
  const asText = (content) => (typeof content === 'string' ? content : JSON.stringify(content));
  const root = tempFolder(Object.fromEntries(Object.entries(all).map(([path, content]) => [path, asText(content)])));
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined);
  return {
    root,
    read,
    write: (path, content) => writeFileSync(join(root, path), asText(content)),
    /** Every call that a server got, as "NAME tool". */
    journal: () => (read('journal.txt') ?? '').split('\n').slice(0, -1),
  };
}
