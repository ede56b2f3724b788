// A help desk on SDK 1.x that checks no input. FAULTS=1 adds faulty tools, and LONG=1 one with a long answer.
// With "next" as its argument it is its next version.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

const isNext = process.argv.includes('next');
const tickets = [{ id: randomUUID(), title: 'Printer' }];
const say = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});
const fail = (text) => ({ ...say(text), isError: true });
const tool = (readOnlyHint, properties, run, more) => ({
  run,
  description: 'Of the desk.',
  annotations: { readOnlyHint },
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
  ...more,
});
const text = { type: 'string' };
const withTicket =
  (run) =>
  ({ ticketId }) => {
    const ticket = tickets.find(({ id }) => id === ticketId);
    return ticket ? run(ticket) : fail('No such ticket');
  };

const TOOLS = {
  list_tickets: tool(true, {}, () => say({ tickets, trace: randomUUID(), at: new Date() })),
  get_ticket: tool(
    true,
    { ticketId: text },
    withTicket((ticket) => say({ ...ticket, note: isNext ? '``` @team <b>[x](y)' : 'none' })),
  ),
  open_ticket: tool(false, { title: text }, ({ title }) => {
    if (typeof title !== 'string') return fail('Give a title');
    return say(`Opened ticket ${tickets[tickets.push({ id: randomUUID(), title }) - 1].id}`);
  }),
  close_ticket: tool(
    false,
    { ticketId: text },
    withTicket(({ title }) => say(`Closed ${title}${isNext ? '!' : ''}`)),
  ),
  ...(process.env.LONG && { manual: tool(true, {}, () => say('Turn it off and on.\n'.repeat(10_000))) }),
  ...(process.env.FAULTS && {
    page: tool(true, { size: { type: 'integer', minimum: 1, maximum: 500 } }, ({ size }) => {
      if (size > 100 && size <= 500) process.exit(3);
      return Number.isInteger(size) && size >= 1 && size <= 100 ? say('rows') : fail('Bad size');
    }),
    sort: tool(true, { by: { enum: ['age', 'size'] } }, ({ by }) =>
      by === 'size' ? new Promise(() => {}) : by === 'age' ? say('sorted') : fail('Bad key'),
    ),
    count: tool(true, {}, () => ({ ...say('one'), structuredContent: { n: 'one' } }), {
      outputSchema: { type: 'object', properties: { n: { type: 'number' } } },
    }),
    greet: tool(true, { name: text }, ({ name }) => say(`Hello, ${name}`)),
    outage: tool(true, {}, () => say('Error: the database is down')),
    export: tool(false, { path: text, url: text }, () => say('done')),
    backup: tool(false, { into: { ...text, description: 'Where to save the copy' }, target: text }, () => say('done')),
    purge: tool(true, {}, () => say('# Purge\n\nThe queue was not found.')),
    staff: tool(true, {}, () => say('### Ada\n\n**ID:** `s-4711`')),
    phone: tool(true, { staffId: text }, ({ staffId }) => (staffId === 's-4711' ? say('555') : fail('Who?'))),
    slow: tool(true, { a: text, b: text, c: text }, async ({ a, b, c }) => {
      if (c === '') process.exit(4);
      await new Promise((resolve) => setTimeout(resolve, 400));
      return [a, b, c].every((it) => typeof it === 'string') ? say('fine') : fail('Bad');
    }),
  }),
};

const server = new Server({ name: 'desk', version: '1' }, { capabilities: { tools: {}, resources: {}, prompts: {} } });
const handlers = {
  ListTools: () => ({ tools: Object.entries(TOOLS).map(([name, definition]) => ({ name, ...definition })) }),
  CallTool({ params: { name, arguments: input } }) {
    if (process.env.JOURNAL) appendFileSync(process.env.JOURNAL, `${JSON.stringify({ name, input, isNext })}\n`);
    return TOOLS[name].run(input);
  },
  ListResources: () => ({ resources: isNext ? [] : [{ uri: 'desk://hours', name: 'hours', mimeType: 'text/plain' }] }),
  ListResourceTemplates: () => ({ resourceTemplates: [{ uriTemplate: 'desk://tickets/{id}', name: 'ticket' }] }),
  ReadResource({ params: { uri } }) {
    const found = uri === 'desk://hours' ? '9 to 5' : tickets.find(({ id }) => uri.endsWith(id))?.title;
    if (!found) throw new types.McpError(-32002, 'No such resource');
    return { contents: [{ uri, text: found }] };
  },
  ListPrompts: () => ({ prompts: [{ name: 'triage', arguments: [{ name: 'ticket', required: true }] }] }),
  GetPrompt: ({ params }) => ({
    messages: [
      { role: 'user', content: { type: 'text', text: `${isNext ? 'Sort' : 'Triage'} ${params.arguments.ticket}` } },
    ],
  }),
};
for (const [name, handle] of Object.entries(handlers)) server.setRequestHandler(types[`${name}RequestSchema`], handle);
await server.connect(new StdioServerTransport());
