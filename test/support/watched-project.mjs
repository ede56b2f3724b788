import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepo, runCli, tempFolder } from './cli.mjs';

/**
 * It notes each start and call in the journal. With PORT it speaks HTTP, and with KEY only to those who send it.
 * `answer` hangs while its text is "hang".
 */
const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync } from 'node:fs';
import { text } from './answer.mjs';

const note = (line) => appendFileSync(new URL('journal.txt', import.meta.url), line + '\\n');
function create() {
  const server = new McpServer({ name: 'oracle', version: '1.0.0' });
  const hints = { answer: { readOnlyHint: true }, append: { destructiveHint: false } };
  for (const [name, annotations] of Object.entries(hints)) {
    server.registerTool(name, { annotations }, () => {
      note(name + ' ' + text);
      return text === 'hang' ? new Promise(() => {}) : { content: [{ type: 'text', text }] };
    });
  }
  return server;
}
note('start');
// As a pool of connections would, this keeps the process alive once its input has closed.
setInterval(() => {}, 1000);
if (process.env.PORT) {
  const { createServer } = await import('node:http');
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const http = createServer(async (request, response) => {
    if (request.headers['x-key'] !== process.env.KEY) return response.writeHead(403).end('Wrong key');
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await create().connect(transport);
    await transport.handleRequest(request, response);
  });
  http.listen(process.env.PORT, '127.0.0.1', () => console.log('http://127.0.0.1:' + http.address().port + '/mcp'));
} else await create().connect(new StdioServerTransport());
`;

const sourceOf = (text) => `export const text = ${JSON.stringify(text)};\n`;

/** What an agent reads as the output of the flag on `answer`. */
export async function reportedAnswer(root) {
  const { stdout } = await runCli(['records'], { cwd: root });
  return JSON.parse(stdout).records.find(({ id }) => id === 'answer').output;
}

function flagOn(tool) {
  const output = [{ type: 'text', text: 'wrong' }];
  return { id: tool, server: 'oracle', input: '{}', output, rating: 'bad', createdAt: '2026-01-01T00:00:00Z' };
}

/** A project whose server, "oracle", answers "wrong" until `save` says otherwise. Each of `flags` is a flagged tool. */
export function watchedProject({ flags = ['answer'], entry = {}, files = {} } = {}) {
  const oracle = { command: process.execPath, args: ['server.mjs'], ...entry };
  const records = Object.fromEntries(flags.map((tool) => [tool, [flagOn(tool)]]));
  const root = tempFolder({
    'server.mjs': SERVER,
    'answer.mjs': sourceOf('wrong'),
    '.vscode/mcp.json': JSON.stringify({ servers: { oracle } }),
    '.vscode/inspector-records.json': JSON.stringify({ version: 1, records }),
    ...files,
  });
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const journal = join(root, 'journal.txt');
  return {
    root,
    save: (text, source = sourceOf(text)) => writeFileSync(join(root, 'answer.mjs'), source),
    /** The journal's lines since it was last taken. */
    takeJournal() {
      const lines = existsSync(journal) ? readFileSync(journal, 'utf8').split('\n').slice(0, -1) : [];
      writeFileSync(journal, '');
      return lines;
    },
    journal: () => readFileSync(journal, 'utf8'),
  };
}
