import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { askAgent, CLI, connectAgent, eventually, inRepo, runCli, tempFolder } from '../../support/cli.mjs';

const WORKSHOP = inRepo('test/support/saved-tests-server.mjs');
const workshop = (root) => ['--', process.execPath, WORKSHOP, join(root, 'calls.jsonl')];
const read = (root, path) => readFileSync(join(root, path), 'utf8');
const firstCall = (root) => JSON.parse(read(root, 'calls.jsonl').split('\n')[0]);
const project = (tests, files = {}) =>
  tempFolder({
    ...files,
    ...Object.fromEntries(
      Object.entries(tests).map(([id, steps]) => [`.mcp-inspector/tests/${id}.json`, JSON.stringify({ steps })]),
    ),
  });

const SUM_SERVER = `
import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/mcp.js')}';
import { StdioServerTransport } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/stdio.js')}';
import { z } from '${import.meta.resolve('zod')}';
const server = new McpServer({ name: 'calculator', version: '1.0.0' });
server.registerTool('sum', { annotations: { readOnlyHint: true }, inputSchema: { a: z.number(), b: z.number() } }, ({ a, b }) => ({
  content: [{ type: 'text', text: String(a + b - 1) }],
}));
await server.connect(new StdioServerTransport());`;

const FLAGGED = {
  id: 'r1',
  toolName: 'sum',
  input: '{"a":40,"b":2}',
  output: [{ type: 'text', text: '41' }],
  isError: false,
  createdAt: '2026-01-05T10:00:00.000Z',
  lastRunAt: null,
  durationMs: 12,
  rating: 'bad',
  comment: 'Should be 42',
  priority: 1,
};

test('an agent turns a flagged record into a test, sees it fail, fixes the server, and CI agrees', async (t) => {
  const records = JSON.stringify({ version: 1, records: { sum: [FLAGGED] } });
  const root = tempFolder({ 'server.mjs': SUM_SERVER, '.vscode/inspector-records.json': records });
  const server = ['--', process.execPath, join(root, 'server.mjs')];
  const agent = await connectAgent(t, root, server);

  const [{ toolName, input, comment }] = (await askAgent(agent, 'inspector_records')).records;
  const saved = {
    server: 'calculator',
    steps: [{ tool: toolName, input: JSON.parse(input), expect: { equals: '42' } }],
  };
  const testId = 'should-be-42';
  const proof = {
    proven: false,
    reason: 'It does not pass. Step 1 (sum): Expected the text to equal "42", but got "41"',
  };
  assert.deepEqual(await askAgent(agent, 'save_test', { name: comment, test: saved }), {
    id: testId,
    name: comment,
    ...proof,
  });
  assert.deepEqual(await askAgent(agent, 'get_test', { id: testId }), { id: testId, name: comment, test: saved });

  const before = await askAgent(agent, 'run_test', { testId });
  assert.equal(before.status, 'failed');
  assert.equal(before.message, 'Step 1 (sum): Expected the text to equal "42", but got "41"');

  writeFileSync(join(root, 'server.mjs'), SUM_SERVER.replace('a + b - 1', 'a + b'));
  const after = await askAgent(agent, 'run_test', { testId, test: { steps: 'ignored' } });
  assert.equal(after.status, 'passed');
  assert.deepEqual(await askAgent(agent, 'get_result', { testId, runId: before.runId }), before);
  const { runId, timestamp, status, duration_ms } = after;
  assert.deepEqual(await askAgent(agent, 'list_tests'), {
    tests: [{ id: testId, name: comment, stepCount: 1, lastRun: { runId, timestamp, status, duration_ms }, proof }],
  });

  const shell = await runCli(['test', ...server], { cwd: root });
  assert.equal(shell.code, 0, shell.stderr);
  assert.match(shell.stdout, /1 test: 1 passed, 0 failed, 0 errors/);
  const { results } = await askAgent(agent, 'list_results', { testId });
  assert.deepEqual(
    results.map((run) => run.status),
    ['passed', 'passed', 'failed'],
  );
  assert.deepEqual(await askAgent(agent, 'list_results', { testId, limit: 1 }), { results: results.slice(0, 1) });
  assert.deepEqual(await askAgent(agent, 'delete_test', { id: testId }), { ok: true });
  assert.deepEqual(await askAgent(agent, 'list_tests'), { tests: [] });
});

const CONFIG = {
  '.mcp.json': JSON.stringify({ mcpServers: { shop: { command: process.execPath, args: ['server.mjs'] } } }),
  'server.mjs': `import '${import.meta.resolve('../../support/saved-tests-server.mjs')}';`,
};

test("the tools name their errors, and agent uses the project's config", async (t) => {
  const steps = [{ tool: 'echo' }];
  const misspelt = { steps: [{ tool: 'a', expect: { equal: '' } }] };
  const agent = await connectAgent(t, project({ taken: steps }, CONFIG));
  for (const [tool, input, message] of [
    ['save_test', { name: 'Taken', test: { steps } }, 'Test with this name already exists'],
    ['save_test', { name: ' ', test: { steps } }, /^name must be a string that is not empty/],
    ['save_test', { name: 'a', test: misspelt }, /^test\.steps\[0\]\.expect\.equal /],
    ['get_test', { id: 'nope' }, 'Test not found: nope'],
    ['delete_test', { id: 'nope' }, 'Test not found: nope'],
    ['get_result', { testId: 'taken', runId: 'nope' }, 'Result not found'],
    ['run_test', { testId: null }, 'Either testId or test must be given'],
    ['run_test', { testId: 'nope' }, 'Test not found: nope'],
    ['run_test', { testId: 'taken', command: 'node' }, /^command is not a known key/],
  ]) {
    await assert.rejects(askAgent(agent, tool, input), { message });
  }
  assert.equal((await askAgent(agent, 'run_test', { testId: 'taken', server: 'shop' })).steps[0].server, 'shop');
  const { tools } = await agent.listTools();
  const having = (hint, value) => tools.filter((tool) => tool.annotations[hint] === value).map(({ name }) => name);
  assert.deepEqual(having('destructiveHint', true), [
    'call_tool',
    'rerun_record',
    'save_test',
    'delete_test',
    'run_test',
  ]);
  assert.deepEqual(having('readOnlyHint', false), [
    'propose_fix',
    'call_tool',
    'rerun_record',
    'save_test',
    'delete_test',
    'run_test',
  ]);
});

test('a destructive tool in a nested test is refused before any step, unless it is allowed', async (t) => {
  const root = project({ reset: [{ tool: 'wipe' }] });
  const input = { test: { steps: [{ tool: 'count' }, { run_test: 'reset' }] } };
  const careful = await connectAgent(t, root, workshop(root));
  await assert.rejects(
    askAgent(careful, 'run_test', input),
    /"wipe" on "workshop" may be destructive.*--allow-destructive/s,
  );
  assert.equal(existsSync(join(root, 'calls.jsonl')), false);

  const bold = await connectAgent(t, root, ['--allow-destructive', ...workshop(root)]);
  const run = await askAgent(bold, 'run_test', input);
  assert.deepEqual([run.status, run.runId], ['passed', undefined]);
  assert.deepEqual(readdirSync(join(root, '.mcp-inspector')), ['running', 'tests']);
  assert.throws(() => process.kill(firstCall(root).pid, 0), { code: 'ESRCH' });
});

/** `agent` without an SDK client, which would round numbers and hide how the process ends. */
async function rawAgent(t, root) {
  const child = spawn(process.execPath, [CLI, 'agent', '--root', root, ...workshop(root)]);
  t.after(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (method, params) =>
    child.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}\n`);
  const answer = async () => JSON.parse((await lines.next()).value).result;
  send('initialize', '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}');
  await answer();
  return { child, answer, call: (name, input) => send('tools/call', `{"name":"${name}","arguments":${input}}`) };
}

test('save_test keeps every digit of a large integer', async (t) => {
  const { call, answer } = await rawAgent(t, tempFolder());
  call('save_test', '{"name":"big","test":{"steps":[{"tool":"echo","input":{"id":9007199254740993}}]}}');
  await answer();
  call('get_test', '{"id":"big"}');
  assert.match((await answer()).content[0].text, /"id":9007199254740993\}/);
});

for (const [how, leave] of [
  ['closes its pipe', (child) => child.stdin.end()],
  ['sends SIGTERM', (child) => child.kill()],
]) {
  const skip = process.platform === 'win32' && how.includes('SIGTERM');
  test(`no server is left behind when the client ${how} during a run`, { skip }, async (t) => {
    const root = project({ stuck: [{ tool: 'hang' }] });
    const { child, call } = await rawAgent(t, root);
    call('run_test', '{"testId":"stuck"}');
    const { pid } = await eventually(() => firstCall(root));
    leave(child);
    assert.deepEqual(await once(child, 'exit'), [0, null]);
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
  });
}

test('test runs each test on a fresh server from the project config, and reports in text and XML', async () => {
  const fresh = [{ tool: 'count', expect: { equals: '1' } }];
  const text = 'same\n]]></failure> & "\u0000\u001b[2J\ud800\uffff🛒';
  const wrong = [{ tool: 'echo', input: { text }, expect: { equals: 'same\nplain' } }];
  const root = project({ a: fresh, b: fresh, broken: [], wrong }, CONFIG);
  const { code, stdout } = await runCli(['test', '--junit', 'out/junit.xml'], { cwd: root });
  assert.equal(code, 1);
  assert.match(stdout, /4 tests: 2 passed, 1 failed, 1 error/);
  assert.match(stdout, /broken\.json: steps must hold/);
  assert.match(stdout, / same\n +- plain\n +\+ \]\]><\/failure> & "\\u0000\\u001b\[2J\\ud800\\uffff🛒/);

  const xml = read(root, 'out/junit.xml');
  assert.match(xml, /<testsuite name="[\w-]+" tests="4" failures="1" errors="1"/);
  assert.doesNotMatch(xml, /(?!\n)[\p{Cc}\ufffd\uffff]|&(?!amp;|lt;|gt;|quot;)|\]\]>/u);
  const tags = xml.replace(/ \w+="[^"<]*"/g, '').match(/<[^>]*>/g);
  assert.equal(
    tags.join(''),
    '<?xml?><testsuites><testsuite><testcase/><testcase/><testcase><error></error></testcase>' +
      '<testcase><failure></failure></testcase></testsuite></testsuites>',
  );

  const named = await runCli(['test', 'a', '.mcp-inspector/tests/a.json'], { cwd: root });
  assert.equal(named.code, 0);
  assert.match(named.stdout, /1 test: 1 passed/);
});

test('test exits 1 without tests or a working server, and 2 on bad usage', async () => {
  const root = project({ a: [{ tool: 'echo' }] });
  for (const [args, expected, message] of [
    [['--root', tempFolder(), ...workshop(root)], 1, /No tests were found/],
    [['--', join(root, 'no-such-program')], 1, /ERROR a.*Cannot start/s],
    [['nope', ...workshop(root)], 2, /Test not found: nope/],
    [[], 2, /No server was named/],
  ]) {
    const { code, stdout, stderr } = await runCli(['test', ...args], { cwd: root });
    assert.equal(code, expected, stderr);
    assert.match(stdout + stderr, message);
  }
});
