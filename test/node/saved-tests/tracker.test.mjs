import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { readTest } from '../../../src/model/saved-tests/test-format.ts';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { junitXml } from '../../../src/node/saved-tests/junit.ts';
import { nodeLibrary } from '../../../src/node/saved-tests/node-library.ts';
import { explain } from '../../../src/node/saved-tests/report.ts';
import { runAfresh } from '../../../src/model/saved-tests/session.ts';
import { connectTo } from '../../../src/node/saved-tests/test-project.ts';
import { writeUpdates } from '../../../src/node/saved-tests/update.ts';
import { projectServers } from '../../../src/node/configs/project-servers.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';
import { trackerProject } from '../../support/tracker-project.mjs';

async function setUp(options, servers) {
  const project = trackerProject(options);
  const library = nodeLibrary(new NodeFiles(project.root));
  const context = { library, servers: servers ?? (await projectServers(project.root)) };
  const run = (given, more) => {
    const root = given.test ? given : { test: readTest(given) };
    const options = { signal: new AbortController().signal, ...more };
    return runAfresh(root, connectTo(context, { signal: options.signal }, options.server), options);
  };
  const issues = () => JSON.parse(readFileSync(join(project.root, 'data/issues.json'), 'utf8')).issues;
  return { ...project, library, run, issues };
}

const make = { tool: 'create_issue', input: { title: 'x' }, as: 'made' };
const remove = {
  tool: 'delete_issue',
  input: { id: '${made.data.id}' },
  answers: [{ action: 'accept', content: { sure: true } }],
};
const statuses = ({ steps }) => steps.map(({ step, status }) => `${step} ${status}`);

test('a scenario with templates, paths, a schema, roots and answers passes, and cleans up', async () => {
  const { run, root, issues } = await setUp();
  const like = { id: '<any>', uid: '<uuid>', assignee: null, title: 'x', status: 'open', createdAt: '<time>' };
  const at = { '$.issues[-1].id': '${made.data.id}', "$.issues[?@.uid=='${made.data.uid}'].title": ['x'] };
  const result = await run({
    roots: ['.', 'my docs/'],
    steps: [
      { ...make, expect: { like } },
      {
        tool: 'list_issues',
        input: { cursor: '1000' },
        expect: { at, schema: { properties: { total: { minimum: '${made.data.id}' } } } },
      },
      {
        tool: 'add_comment',
        input: { id: '${made.data.id}', text: 'y' },
        expect: { like: 'Added comment <uuid> to #${made.data.id} at <time>' },
      },
      {
        tool: 'list_workspaces',
        expect: { at: { '$.workspaces': [root, join(root, 'my docs')].map((path) => pathToFileURL(path).href) } },
      },
    ],
    cleanup: [{ ...remove, expect: { like: { deleted: true } } }],
  });
  assert.equal(result.status, 'passed', result.message);
  assert.equal(issues().length, 1200);
});

test('cleanup runs after a failure and a cancellation, and skips what it has no value for', async () => {
  const { run, issues } = await setUp();
  const cleanup = [
    { tool: 'get_issue', input: { id: '${never.data.id}' } },
    { tool: 'get_issue', input: { id: 0 } },
    remove,
  ];
  const failed = await run({ steps: [make, { tool: 'export_issues' }, { ...make, as: 'never' }], cleanup });
  assert.deepEqual(statuses(failed), [
    '1 passed',
    '2 failed',
    '3 skipped',
    'cleanup.1 skipped',
    'cleanup.2 failed',
    'cleanup.3 passed',
  ]);
  assert.match(failed.message, /^Step 2 .*Internal error.*\nStep cleanup\.2 /);
  assert.match(explain(failed), /The server's logs:\n +TypeError: Cannot read properties of null/);
  assert.match(await junitXml([{ ...failed, id: 'a', name: 'a' }]), /<system-err>Step 2 \(export_issues\)\nTypeError/);

  const controller = new AbortController();
  const onStep = () => controller.abort(new Error('Enough'));
  await assert.rejects(
    run({ steps: [make, make], cleanup: [remove] }, { signal: controller.signal, onStep }),
    /Enough/,
  );
  assert.equal(issues().length, 1200);
});

test('a question with no answer ends the run, and says how to give one', async () => {
  const { run } = await setUp();
  const asked = await run({
    steps: [{ tool: 'delete_issue', input: { id: 1 } }],
    cleanup: [
      { tool: 'list_workspaces' },
      { tool: 'get_stats', expect: { at: { '$.opne': 1 } } },
      { tool: 'list_labels', expect: { like: ['bug'] } },
      { tool: 'get_stats', expect: { schema: { properties: { open: { maximum: 800 } } } } },
    ],
  });
  assert.deepEqual(
    asked.steps.map(({ status }) => status),
    ['error', 'error', 'error', 'failed', 'failed'],
  );
  const [question, roots, path, data, schema] = asked.message.split('\n');
  assert.match(question, /asked "Delete issue 1\?".*"answers": \[\{"action": "accept", "content": \{"sure": …\}\}\]/);
  assert.match(roots, /"roots": \["\."\]/);
  assert.match(path, /expect\.at: \$\.opne matches nothing.*total, open/);
  assert.match(data, /has no data/);
  assert.match(schema, /\$\.open breaks the schema: 1200 is greater than 800/);
});

test('cleanup starts a server again that crashed, and each process has a folder of its own', async () => {
  const log = join(tempFolder(), 'log');
  const args = [inRepo('test/support/saved-tests-server.mjs'), log];
  const { run } = await setUp({}, [{ command: process.execPath, args }]);
  assert.deepEqual(statuses(await run({ steps: [{ tool: 'crash' }], cleanup: [{ tool: 'wipe' }] })), [
    '1 error',
    'cleanup.1 passed',
  ]);
  const folders = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).folder);
  assert.equal(new Set(folders).size, 2);
  assert.deepEqual(
    folders.filter((folder) => !folder || existsSync(folder)),
    [],
  );
});

test("a config's variables can use MCP_INSPECTOR_RUN_DIR", async () => {
  const { run, root } = await setUp({ isolated: true });
  const first = { steps: [{ ...make, expect: { at: { '$.id': 1201 } } }] };
  for (const result of [await run(first), await run(first)]) assert.equal(result.status, 'passed', result.message);
  assert.equal(existsSync(join(root, 'data')), false);
});

test('an update writes the new output into like, and keeps placeholders and comments', async () => {
  const source = `{ "steps": [ // Counts
    { "tool": "get_stats", "expect": { "like": {
      "total": "<any>", // grows
      "open": 1200, "generatedAt": "<time>" } } } ] }`;
  const { run, fix, library } = await setUp({ files: { '.mcp-inspector/tests/stats.json': source } });
  fix('stats');
  const updates = [];
  const result = await run(await library.get('stats'), { onUpdate: (update) => updates.push(update) });
  assert.match(
    await writeUpdates('stats', result, [updates], library),
    /stats: steps\[0\]\.expect\.like.*\n.*\$\.open to be 1200, but got 800/,
  );
  assert.equal(await library.source('stats'), source.replace('1200', '800'));
  await assert.rejects(writeUpdates('stats', result, [updates], library), /changed during the run/);
});

test('deleting a test follows no link, and listing reads each folder once', async () => {
  const ids = Array.from({ length: 20 }, (_, n) => `t${n}`);
  const root = tempFolder(
    Object.fromEntries(ids.map((id) => [`.mcp-inspector/tests/${id}.json`, '{"steps":[{"tool":"a"}]}'])),
  );
  const outside = tempFolder({ 'precious.json': '{}' });
  mkdirSync(join(root, '.mcp-inspector/results'));
  const files = new NodeFiles(root);
  const listed = [];
  const list = files.list.bind(files);
  files.list = (path) => (listed.push(path), list(path));
  const library = nodeLibrary(files);
  assert.equal((await library.list()).tests.length, 20);
  assert.deepEqual(listed, ['.mcp-inspector/tests', '.mcp-inspector/results', '.mcp-inspector/proofs']);

  symlinkSync(outside, join(root, '.mcp-inspector/results/t1'), 'junction');
  await library.delete('t1');
  assert.equal((await library.list()).tests.length, 19);
  assert.deepEqual(readdirSync(outside), ['precious.json']);
});
