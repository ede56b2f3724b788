// node asking-server.mjs [--roots]: `visit` asks the user to open any URL. With --roots it asks for roots at once.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { text } from './servers/features.mjs';

const server = new Server({ name: 'asking', version: '1.0.0' }, { capabilities: { tools: {} } });
const tools = {
  hang: () => new Promise(() => {}),
  visit: async ({ url }) => text(await server.elicitInput({ mode: 'url', url, message: 'Pay', elicitationId: '1' })),
};
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools[params.name](params.arguments));
if (process.argv.includes('--roots')) server.oninitialized = () => server.listRoots().catch(console.error);
await server.connect(new StdioServerTransport());
