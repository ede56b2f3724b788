import assert from 'node:assert/strict';
import { test } from 'node:test';
import { finishTest, togglePath } from '../../../src/model/saved-tests/propose/draft.ts';
import { proposeTest } from '../../../src/model/saved-tests/propose/proposal.ts';
import { readTest } from '../../../src/model/saved-tests/test-format.ts';
import { runTest } from '../../../src/model/saved-tests/runner.ts';
import { runInVm } from '../../../src/node/run-in-vm.ts';
import { stringifyJson } from '../../../src/util/json/json.ts';
import { iso, seeded, text } from '../../support/answers.mjs';
import { NOISY } from '../../support/noisy-answers.mjs';

const UUID = '3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59';
const NOW = '2026-03-01T10:00:00.000Z';
const READS = { readOnlyHint: true };

const said = (value) => ({
  output: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});
const recordOf = (value, changes) => ({
  ...{ id: 'r', server: 's', toolName: 'tool', input: '{}', status: 'completed', rating: null, comment: '' },
  ...{ createdAt: NOW, lastRunAt: null, durationMs: 5, annotations: READS, ...said(value), ...changes },
});
const propose = (value, changes, more) => proposeTest([{ record: recordOf(value, changes), ...more }]);
const expectOf = (...args) => propose(...args).test.steps[0].expect;

test('a record proposes a test that keeps a good output and never a flagged one', () => {
  const input = '{"template":"${name}","id":9007199254740993}';
  assert.equal(
    stringifyJson(readTest(propose('Hi ${name}', { input }).test)),
    '{"version":2,"server":"s","steps":[{"tool":"tool","input":{"template":"$${name}","id":9007199254740993},"expect":{"text":"Hi $${name}"}}]}',
  );
  assert.deepEqual(expectOf('{ "a": 1 }', { structuredContent: { a: 1 } }), { like: { a: 1 }, text: '<data>' });
  assert.deepEqual(expectOf('Found it', { structuredContent: { a: 1 } }), { like: { a: 1 }, text: 'Found it' });
  const refusal = { status: 'failed', failure: 'tool-error', isError: true };
  assert.deepEqual(expectOf('No', refusal), { isError: true, text: 'No' });
  assert.deepEqual(expectOf('No', { ...refusal, rating: 'bad' }), { isError: false });
  assert.deepEqual(expectOf('No', { ...refusal, failure: 'timeout' }), { isError: false });
  const flagged = propose('Hi', { rating: 'bad', comment: 'greets by name' });
  assert.deepEqual([flagged.name, flagged.test.record], ['tool greets by name', 'r']);
  assert.throws(() => readTest(flagged.test), /contains must be a string that is not empty/);
});

test('a flagged record is expected as it is now only if its verdict is that it has changed', () => {
  assert.deepEqual(expectOf({ receipt: 'rc_81f2aa', charged: 5 }, { rating: 'bad' }), { contains: '' });
  assert.deepEqual(expectOf({ count: 2, tookMs: 4 }, { rating: 'bad' }, { isFixed: true }), {
    like: { count: 2, tookMs: '<number>' },
  });
});

/** Runs a test on a server that answers by `serve`. */
async function statusOf(proposed, serve, projectUri) {
  const callTool = async (tool, input) => ({ status: 'completed', result: serve(input, tool.name), durationMs: 20 });
  const tools = proposed.steps.map(({ tool: name }) => ({ name }));
  const openServer = async () => ({ name: 's', tools, callTool, runDir: '/run/dir' });
  return runTest({ test: readTest(proposed) }, { openServer, stoppable: runInVm, projectUri });
}

const outputOf = ({ content, structuredContent }) => ({ output: content, structuredContent });
const controlOf = (result, start) => ({
  input: {},
  output: outputOf(result),
  clock: { since: start, start, end: start + 20 },
});

/** `<id:NAME>` is an id of any length, and `<now>` a time in any spelling. */
const BEYOND_TESTS = ['short', 'seconds'];

for (const [name, { serve, bugs }] of Object.entries(NOISY)) {
  test(`a test made of ${name} passes unchanged, and fails on each bug`, async () => {
    const chance = seeded(3);
    const [start, ...later] = [0, 2000, 3100, 4200, 5300].map((ms) => Date.parse(NOW) + ms);
    const record = recordOf('', { ...outputOf(serve(chance, start)), createdAt: iso(start), durationMs: 20 });
    const { test: made } = proposeTest([
      { record, controls: later.map((time) => controlOf(serve(chance, time), time)) },
    ]);
    for (const bug of [...Array(5), ...bugs.filter((it) => !BEYOND_TESTS.includes(it))]) {
      const { status, message } = await statusOf(made, () => serve(chance, Date.now(), bug));
      assert.equal(status, bug ? 'failed' : 'passed', `${bug}: ${message}\n${stringifyJson(made)}`);
    }
  });
}

test("the user's rules hold in a made test", () => {
  const rules = ['$.rank', '$.rows order', '$.note ~ from <any> today', '!$.at'];
  assert.deepEqual(expectOf({ rank: 3, rows: [1, 2], note: 'from east today', at: NOW }, {}, { rules }), {
    like: { rank: '<any>', rows: [1, 2], note: 'from <inline> today', at: NOW },
    unordered: ['$.rows'],
  });
});

test("a made test holds none of this machine's paths", async () => {
  const input = JSON.stringify({ path: '/home/ann/shop/a.txt', into: '/tmp/mcp-inspector-run-aB3dEf' });
  const record = recordOf('Copied /home/ann/shop/a.txt to /tmp/mcp-inspector-run-aB3dEf', { input });
  const { test: made } = proposeTest([{ record }], 'file:///home/ann/shop');
  assert.doesNotMatch(stringifyJson(made), /home|tmp/);
  const copy = ({ path, into }) => (
    assert.deepEqual([path, into], ['/ci/a.txt', '/run/dir']),
    text(`Copied ${path} to ${into}`)
  );
  assert.equal((await statusOf(made, copy, 'file:///ci')).status, 'passed');
});

test('a big result is expected by a few paths, among them what its fix changed', () => {
  const page = (title) => ({
    items: Array.from({ length: 4000 }, (_, id) => ({ id, title: id === 450 ? title : 'x'.repeat(30) })),
    next: '900',
    uid: UUID,
  });
  assert.deepEqual(expectOf(page('right'), { first: said(page('wrong')) }).at, {
    '$.items[450].title': 'right',
    '$.next': '900',
    '$.uid': UUID,
    '$.items[0]': { id: 0, title: 'x'.repeat(30) },
    '$.items[-1].id': 3999,
  });
  assert.match(expectOf(`Start${' word'.repeat(1e5)} end`).text, /^Start( word){90,100} ?<any>.{400,500} end$/);
  assert.match(expectOf('x'.repeat(1e6)).text, /^x{500}<any>x{500}$/);
});

test('an id from a text is carried to later steps, with control runs or without', async () => {
  const { word } = seeded(5);
  const serve = ({ id }, tool) => text(tool === 'open' ? `Created ticket **tk_${word(6)}**` : `Closed ${id}`);
  const scenario = () => {
    const opened = serve({}, 'open');
    const id = /tk_\w+/.exec(opened.content[0].text)[0];
    return [
      ['open', {}, opened],
      ['close', { id }, serve({ id })],
    ];
  };
  for (const runs of [[], [scenario(), scenario()]]) {
    const calls = scenario().map(([toolName, input, result], n) => ({
      record: recordOf('', { toolName, input: JSON.stringify(input), ...outputOf(result) }),
      controls: runs.map((run) => controlOf(run[n][2], Date.parse(NOW))),
    }));
    const { test: made } = proposeTest(calls);
    assert.deepEqual(made.steps, [
      { tool: 'open', input: {}, expect: { text: 'Created ticket **<id:id>**' } },
      { tool: 'close', input: { id: '${id}' }, expect: { text: 'Closed <id:id>' } },
    ]);
    assert.equal((await statusOf(made, serve)).status, 'passed');
    assert.equal((await statusOf(made, (_input, tool) => serve({ id: 'tk_other1' }, tool))).status, 'failed');
  }
});

test('a small number is an id only under a key that says so, and a typed value stays', () => {
  const step = (input, value) => ({ record: recordOf(value, { input: JSON.stringify(input) }) });
  const replies = { roots: ['file:///p/my%20docs', 'file:///pp'], answers: [{ action: 'accept' }] };
  const { test: scenario } = proposeTest(
    [
      step({ title: 'Login fails' }, { id: 7, uid: UUID, title: 'Login fails', rank: 5 }),
      step({ issueId: 7, limit: 5, title: 'Login fails' }, { id: 7, uid: UUID, votes: 7 }),
      { ...step({ target: UUID }, 'Deleted #7'), replies },
    ],
    'file:///p',
  );
  assert.deepEqual(readTest(scenario), {
    version: 2,
    server: 's',
    roots: ['my docs', 'file:///pp'],
    steps: [
      {
        tool: 'tool',
        input: { title: 'Login fails' },
        expect: { like: { id: '<id:issueId>', uid: '<id:target>', title: 'Login fails', rank: 5 } },
      },
      {
        tool: 'tool',
        input: { issueId: '${issueId}', limit: 5, title: 'Login fails' },
        expect: { like: { id: '<id:issueId>', uid: '<id:target>', votes: 7 } },
      },
      {
        tool: 'tool',
        input: { target: '${target}' },
        answers: replies.answers,
        expect: { text: 'Deleted #<id:issueId>' },
      },
    ],
  });
});

test('a value picked from a flagged output must be corrected before it is saved', () => {
  const proposal = propose({ open: 9 }, { rating: 'bad' });
  const text = togglePath('{"contains": ""}', proposal.outputs[0], ['open']);
  assert.deepEqual(JSON.parse(text), { at: { '$.open': 9 } });
  assert.deepEqual(JSON.parse(togglePath(text, proposal.outputs[0], ['open'])), {});
  const picked = [{ '$.open': 9 }];
  assert.throws(() => finishTest(proposal, [text], picked), /holds for the flagged output/);
  assert.deepEqual(finishTest(proposal, [text.replace('9', '6')], picked).steps[0].expect, { at: { '$.open': 6 } });
});

test("a made test holds neither another checkout's folder nor the way to a run folder", () => {
  const record = recordOf('In /old/shop/a.txt; see ../../tmp/mcp-inspector-run-Ab12Cd/page.yml', {
    input: '{"path":"/old/shop/a.txt"}',
  });
  const [{ input, expect }] = proposeTest([{ record, project: 'file:///old/shop' }], 'file:///new/shop').test.steps;
  assert.deepEqual(
    [input.path, expect.text],
    ['${workspaceFolder}/a.txt', 'In ${workspaceFolder}/a.txt; see ..<inline>/page.yml'],
  );
});

test('the size of bytes that vary is left open, though the control runs had the same', () => {
  const shot = (data) => ({ output: [{ type: 'image', mimeType: 'image/png', data }] });
  const clock = { since: 0, start: 0, end: 1 };
  const expectWith = (...others) =>
    expectOf('', shot('AAAA'), { controls: others.map((data) => ({ input: {}, output: shot(data), clock })) }).text;
  assert.equal(expectWith('BBBB', 'CCCC'), '[image: image/png, <any>]');
  assert.equal(expectWith('AAAA', 'AAAA'), '[image: image/png, 3 B]');
});
