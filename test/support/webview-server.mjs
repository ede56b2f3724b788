// A real SDK server for the editor's tests. It talks to them through files in its working folder.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

const say = (text) => ({ content: [{ type: 'text', text }] });
const server = new McpServer({ name: 'abacus', version: '1.0.0' });
server.registerTool(
  'sum',
  { description: 'Adds two numbers, wrongly.', inputSchema: { a: z.number(), b: z.number() } },
  ({ a, b }) => say(String(a + b - 1)),
);
server.registerTool('argument', { description: 'Says what it was started with.' }, () => say(process.argv[2] ?? ''));
server.registerTool('wait', { description: 'Ends once a file called "release" exists.' }, async () => {
  writeFileSync('waiting', '');
  while (!existsSync('release')) await sleep(50);
  rmSync('waiting');
  return say('Released');
});

appendFileSync('pids', `${process.pid}\n`);
// Like a busy server, it does not end when its stdin does.
setTimeout(() => process.exit(), 15 * 60_000);
await server.connect(new StdioServerTransport());
