// A real SDK server for saved tests to call. With a file as its argument, it notes its pid and every call there.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { appendFileSync } from 'node:fs';

const [log] = process.argv.slice(2);
const note = (entry) =>
  log &&
  appendFileSync(log, `${JSON.stringify({ pid: process.pid, folder: process.env.MCP_INSPECTOR_RUN_DIR, ...entry })}\n`);
const say = (text) => ({ content: [{ type: 'text', text }] });

let count = 0;
const tools = {
  echo: (input) => ({ ...say(input.text ?? JSON.stringify(input)), structuredContent: input }),
  count: () => say(String(++count)),
  refuse: () => ({ ...say('Out of stock'), isError: true }),
  reject: () => Promise.reject(new Error('Bad request')),
  misshapen: () => ({ ...say('fine'), structuredContent: {} }),
  wipe: () => say('Wiped'),
  crash() {
    console.error('Out of luck');
    process.exit(3);
  },
  // The timer keeps the process alive after its stdin closes, as a busy server would be.
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
};
const extras = {
  count: { annotations: { destructiveHint: false } },
  wipe: { annotations: { destructiveHint: true } },
  misshapen: { outputSchema: { type: 'object', required: ['total'] } },
};

const server = new Server({ name: 'workshop', version: '1.0.0' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({
    name,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
    ...extras[name],
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  note({ tool: params.name });
  return tools[params.name](params.arguments);
});
await server.connect(new StdioServerTransport());
