import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { nodeLibrary } from '../../../src/node/saved-tests/node-library.ts';
import { isInspectorFile, isInspectorFolder } from '../../../src/project/paths.ts';
import { TestLibrary } from '../../../src/project/tests/test-library.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';

const TESTS = '.mcp-inspector/tests';
const calling = (tool) => ({ steps: [{ tool }] });
const fixture = (name) => readFileSync(inRepo(`test/fixtures/formats/${name}`));

/** Real files, under the rules that a page has to keep. */
function pageLibrary(contents) {
  const files = new NodeFiles(tempFolder(contents));
  const guarded = (method, allows) => (path, text) => {
    assert.ok(allows(path), path);
    return files[method](path, text);
  };
  const [read, write, remove] = ['read', 'write', 'remove'].map((method) => guarded(method, isInspectorFile));
  return { files, library: new TestLibrary({ read, write, remove, list: guarded('list', isInspectorFolder) }) };
}

test('a test and a result of version 1 open, and the result is stale once a nested test changes', async () => {
  const runId = '20260105T100000000Z-k3x9qa';
  const { library, files } = pageLibrary({
    [`${TESTS}/cart.json`]: fixture('test-v1.json'),
    [`${TESTS}/empty-cart.json`]: JSON.stringify(calling('clear')),
    [`.mcp-inspector/results/cart/${runId}.json`]: fixture('result-v1.json'),
  });
  const lastRun = { runId, timestamp: '2026-01-05T10:00:00.000Z', status: 'failed', duration_ms: 412 };
  assert.deepEqual((await library.list()).tests, [
    { id: 'cart', name: 'Cart keeps an item', stepCount: 3, lastRun },
    { id: 'empty-cart', name: 'empty-cart', stepCount: 1 },
  ]);
  assert.equal(String((await library.get('cart')).test.steps[1].input.owner), '9007199254740993');
  assert.equal((await library.getRun('cart', runId)).steps[2].failures[0].actual, 2);

  await files.write(`${TESTS}/empty-cart.json`, JSON.stringify({ name: 'Renamed', ...calling('clear') }, null, 4));
  assert.deepEqual((await library.listRuns('cart')).results, [lastRun]);
  await files.write(`${TESTS}/empty-cart.json`, JSON.stringify(calling('reset')));
  assert.deepEqual((await library.list()).tests[0].lastRun, { ...lastRun, stale: true });
  assert.equal((await library.getRun('cart', runId)).stale, true);
});

test('a broken file is reported and hides nothing else', async () => {
  const { library } = pageLibrary({
    [`${TESTS}/a.json`]: '<<<<<<< HEAD',
    [`${TESTS}/b.json`]: JSON.stringify(calling('x')),
    [`${TESTS}/notes.md`]: 'Not a test',
    '.mcp-inspector/results/b/1.json': fixture('result-v1.json'),
    '.mcp-inspector/results/b/2.json': '{"version":2}',
  });
  const { tests, broken } = await library.list();
  assert.deepEqual(
    tests.map(({ id, lastRun }) => [id, lastRun.runId]),
    [['b', '1']],
  );
  assert.equal(broken.length, 2);
  assert.match(broken[0].error, /tests\/a\.json: The text holds git conflict markers/);
  assert.match(broken[1].error, /results\/b\/2\.json: version is 2/);
  await assert.rejects(library.save('A', calling('x')), /already exists/);
  await library.delete('a');
  assert.deepEqual(await library.ids(), ['b']);
});

test('an id never leaves its folder', async () => {
  const { library, files } = pageLibrary({ '.mcp-inspector/outside.json': JSON.stringify(calling('x')) });
  for (const id of ['../outside', '..\\outside', '', '..', 'a\0', 'x'.repeat(500)]) {
    await assert.rejects(library.get(id), { message: `Test not found: ${id}` });
    await assert.rejects(library.delete(id), { message: `Test not found: ${id}` });
    await assert.rejects(library.getRun(id, 'outside'), { message: 'Result not found' });
    assert.deepEqual((await library.listRuns(id)).results, []);
  }
  assert.ok(await files.read('.mcp-inspector/outside.json'));
});

test('of saves under one name at one time, one wins', async () => {
  const { library } = pageLibrary();
  const files = new NodeFiles(tempFolder());
  for (const libraries of [Array(5).fill(library), Array.from({ length: 5 }, () => nodeLibrary(files))]) {
    const saves = await Promise.allSettled(libraries.map((each, index) => each.save('Same', calling(`t${index}`))));
    const [winner, ...others] = saves.filter(({ value }) => value);
    assert.deepEqual(others, []);
    assert.equal(saves.filter(({ reason }) => reason?.message === 'Test with this name already exists').length, 4);
    assert.deepEqual({ ...(await libraries[0].get('same')), notes: [] }, winner.value);
  }
  assert.deepEqual(readdirSync(join(files.root, TESTS)), ['same.json']);
});

test('the last 50 runs are kept, newest first, out of git, until the test is deleted', async () => {
  const { library, files } = pageLibrary();
  await library.save('A', calling('x'));
  for (let index = 0; index < 53; index++) {
    const timestamp = new Date(index * 1000).toISOString();
    await library.addRun('a', { status: 'passed', timestamp, duration_ms: index, testVersions: {}, steps: [] });
  }
  const durations = async (limit) => (await library.listRuns('a', limit)).results.map((run) => run.duration_ms);
  assert.deepEqual(await durations(2), [52, 51]);
  assert.equal((await durations(99)).length, 50);
  assert.equal(await files.read('.mcp-inspector/results/.gitignore'), '*\n');
  await library.delete('a');
  assert.deepEqual(await files.list('.mcp-inspector/results/a'), []);
});
