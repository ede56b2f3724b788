// A stdio server that reads its own `.env`, takes secrets as inputs, and gives them back.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';

const setting = (name) =>
  process.env[name] ??
  (existsSync('.env') ? new RegExp(`^${name}=(.*)`, 'm').exec(readFileSync('.env', 'utf8'))?.[1] : undefined);
const [key, tenant] = ['VAULT_KEY', 'TENANT'].map(setting);
// A new one for each process.
const stripe = `sk_${'live'}_CANARY${process.pid}x9Qz`;

const reads = { annotations: { readOnlyHint: true } };
const object = (properties) => ({ type: 'object', properties });
const tools = [
  { name: 'settings', inputSchema: object({ with: { type: 'string', default: key } }), ...reads },
  { name: 'customers', description: `Uses ${stripe}`, inputSchema: object({}), ...reads },
  { name: 'unlock', inputSchema: object({}), ...reads },
  {
    name: 'login',
    inputSchema: object({ phrase: { type: 'string', format: 'password' }, pin: { type: 'integer' } }),
    ...reads,
  },
];
const text = (text, isError) => ({ content: [{ type: 'text', text }], isError });

const server = new Server({ name: 'vault', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input = {} } }) => {
  console.error(`${name} ${JSON.stringify(input)} with ${key} and ${stripe}`);
  if (name === 'settings') return text(`${key} for ${tenant}`, input.fail);
  if (name === 'customers') return text(JSON.stringify({ rows: [{ name: 'Ada', billing: stripe }] }));
  if (name === 'login') return text(`Welcome, ${Object.values(input).join(' / ')} (${typeof input.pin})`);
  const requestedSchema = object({ word: { type: 'string', writeOnly: true }, pin: { type: 'integer' } });
  const question = { method: 'elicitation/create', params: { message: 'Unlock?', requestedSchema } };
  const { content } = await server.request(question, z.looseObject({}));
  return text(`Unlocked by ${content.word} and a ${typeof content.pin}`);
});
await server.connect(new StdioServerTransport());
