import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { askAgent, connectAgent, runCli } from '../../support/cli.mjs';
import { POLICY, shopEntry, shopProject } from '../../support/shop-project.mjs';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const TESTS = '.mcp-inspector/tests';

const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync, readdirSync } from 'node:fs';

appendFileSync(new URL('journal.txt', import.meta.url), 'start\\n');
let calls = 0;
const say = (text) => ({ content: [{ type: 'text', text: String(text) }] });
const server = new McpServer({ name: 'shop', version: '1.0.0' });
const reads = { annotations: { readOnlyHint: true } };
server.registerTool('count', reads, () => say(++calls));
server.registerTool('one', reads, () => say(1));
server.registerTool('files', reads, () => say(readdirSync(process.env.MCP_INSPECTOR_RUN_DIR)));
server.registerTool('add', { annotations: { destructiveHint: false } }, () => say(++calls));
server.registerTool('look', reads, () => {
  for (let line = 0; line < 200; line++) console.error('debug line ' + line);
  return { content: [{ type: 'image', mimeType: 'image/png', data: '${PIXEL}' }] };
});
await server.connect(new StdioServerTransport());
`;

const project = (files, servers) => shopProject({ servers, files: { 'server.mjs': SERVER, ...files } });
const testOf = (tool, equals, more) => ({ ...more, steps: [{ tool, expect: { equals } }] });

test('call_tool keeps one process until the code changes or a restart is asked for, and shows images', async (t) => {
  const { root, write, journal } = project();
  const agent = await connectAgent(t, root);
  const count = (more) => askAgent(agent, 'call_tool', { tool: 'count', ...more });
  const answers = await Promise.all(Array.from({ length: 50 }, () => count()));
  assert.deepEqual([new Set(answers.map(({ output }) => output)).size, journal()], [50, ['start']]);
  await askAgent(agent, 'list_tools');
  assert.deepEqual(await count(), { status: 'completed', output: '51' });
  assert.deepEqual(await count({ restart: true }), {
    status: 'completed',
    output: '1',
    note: 'The server was restarted, as you asked.',
  });
  write('server.mjs', SERVER.replace('calls = 0', 'calls = 100'));
  const { output, note } = await count();
  assert.deepEqual([output, /since its code changed/.test(note)], ['101', true]);

  const [{ text }, image] = (await agent.callTool({ name: 'call_tool', arguments: { tool: 'look', restart: true } }))
    .content;
  assert.deepEqual(image, { type: 'image', mimeType: 'image/png', data: PIXEL });
  assert.ok(text.length < 700, text);
});

test('a server whose entry was edited after the agent read it gets nothing as scratch', async (t) => {
  const { root, write, journal } = shopProject();
  const agent = await connectAgent(t, root);
  await askAgent(agent, 'call_tool', { tool: 'list' });
  write('.mcp.json', { mcpServers: { shop: shopEntry('shop', { DB: '${MCP_INSPECTOR_RUN_DIR}/rows.json' }) } });
  write(POLICY, { scratch: { shop: {} } });
  await assert.rejects(askAgent(agent, 'call_tool', { tool: 'delete_all' }), /may still point at real data/);
  assert.deepEqual(journal(), ['shop list']);
});

test('tests that only read share a process, and what one left there fails no other', async () => {
  const reads = Object.fromEntries([1, 2, 3].map((n) => [`${TESTS}/a${n}.json`, testOf('one', '1')]));
  const { root, write, journal } = project(reads);
  const starts = async () => {
    write('journal.txt', '');
    const { code, stdout } = await runCli(['test'], { cwd: root });
    assert.equal(code, 0, stdout);
    return journal().length;
  };
  assert.equal(await starts(), 1);
  for (const id of ['b1', 'b2']) write(`${TESTS}/${id}.json`, testOf('add', '1'));
  for (const id of ['c1', 'c2']) write(`${TESTS}/${id}.json`, testOf('count', '1'));
  assert.equal(await starts(), 5);
});

test("a test's fixture takes the place of the policy's", async () => {
  const { root, write } = project({
    'usual/a.txt': '',
    'special/b.txt': '',
    [POLICY]: { scratch: { shop: { fixture: 'usual' } } },
    [`${TESTS}/a.json`]: testOf('files', 'a.txt'),
    [`${TESTS}/b.json`]: testOf('files', 'b.txt', { version: 2, fixture: 'special' }),
  });
  assert.equal((await runCli(['test'], { cwd: root })).code, 0);
  write(`${TESTS}/b.json`, testOf('files', '', { version: 2, fixture: '../special' }));
  assert.match((await runCli(['test', 'b'], { cwd: root })).stdout, /fixture must be a path inside the project/);
});

test('a server starts with no temporary folder, and a crash under `node --watch` is told as it is', async () => {
  const { root } = project(
    {},
    { shop: shopEntry('shop'), crash: { command: process.execPath, args: ['--watch', 'broken.mjs'] } },
  );
  const env = { ...process.env, TMPDIR: join(root, 'absent') };
  assert.equal((await runCli(['call', 'one', '--name', 'shop'], { cwd: root, env })).stdout, '1\n');
  const { code, stderr } = await runCli(['tools', '--name', 'crash'], { cwd: root });
  assert.deepEqual([code, /its watcher waits for a save[^]*SyntaxError/.test(stderr)], [1, true], stderr);
});
