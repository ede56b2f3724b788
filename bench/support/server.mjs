// The one MCP server that every inspector is measured against.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { serveHttp } from '../../test/support/servers/http.mjs';

const LINE = 'The quick brown fox jumps over the lazy dog, again and again and again.\n';
const LARGE_TEXT = LINE.repeat(Math.ceil(5e6 / LINE.length));

/** It ends the results of `KINDS`, and is nowhere else in them. */
export const LAST_WORD = 'finis';

const issue = (id, title) => ({ id, title, status: 'open', labels: ['bug', 'login'], estimate: 1.5, body: LINE });
const SECTION = `## A heading\n\n${LINE}\n- **Bold** and \`code\`\n- ${LINE}\n| Id | Title |\n|---|---|\n| 1 | One |\n\n`;
/** Other results of 5 MB, by the message that asks for them. */
const KINDS = {
  text: () => LARGE_TEXT + LAST_WORD,
  json: () => {
    const issues = Array.from({ length: 27_000 }, (_, id) => issue(id, 'Login fails'));
    return JSON.stringify({ issues: [...issues, issue(-1, LAST_WORD)], nextCursor: '1' });
  },
  markdown: () => SECTION.repeat(Math.ceil(5e6 / SECTION.length)) + LAST_WORD,
};

const tool = (name, description) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: { message: { type: 'string' } } },
  annotations: { readOnlyHint: true },
});

function toolsOf(count) {
  const fillers = Array.from({ length: count - 2 }, (_, n) => tool(`filler_${n}`, `Filler tool number ${n}.`));
  return [tool('echo', 'Repeats a message.'), tool('large', 'Returns 5 MB of text.'), ...fillers];
}

/** The start of the reply to a server's nth call. It tells that reply from every other on a page. */
export const replyMark = (n) => `reply-${n}-ok`;

/** An SDK server with `toolCount` tools. `calls()` says how many calls it has answered. */
export async function serveTools(scope, toolCount) {
  const tools = toolsOf(toolCount);
  const sessions = new Map();
  let calls = 0;

  async function newSession() {
    const server = new Server({ name: 'bench', version: '1.0.0' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      const kind = params.name === 'large' && KINDS[params.arguments?.message];
      if (kind) return { content: [{ type: 'text', text: kind() }] };
      const rest = params.name === 'large' ? LARGE_TEXT : (params.arguments?.message ?? '');
      return { content: [{ type: 'text', text: `${replyMark(++calls)} ${rest}` }] };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: true,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await server.connect(transport);
    scope.after(() => server.close());
    return transport;
  }

  async function handle(request, response) {
    if (request.url !== '/mcp') return response.writeHead(404).end();
    const transport = sessions.get(request.headers['mcp-session-id']) ?? (await newSession());
    await transport.handleRequest(request, response);
  }
  const { url } = await serveHttp(scope, handle, { cors: true });
  return { url, calls: () => calls };
}
