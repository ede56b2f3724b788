import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findMismatches } from '../../../src/model/saved-tests/expectations.ts';
import { finishTest, togglePath } from '../../../src/model/saved-tests/propose/draft.ts';
import { proposeTest } from '../../../src/model/saved-tests/propose/proposal.ts';
import { readTest } from '../../../src/model/saved-tests/test-format.ts';
import { runInVm } from '../../../src/node/run-in-vm.ts';
import { stringifyJson } from '../../../src/util/json/json.ts';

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
    '{"server":"s","steps":[{"tool":"tool","input":{"template":"$${name}","id":9007199254740993},"expect":{"like":"Hi $${name}"}}]}',
  );
  assert.deepEqual(expectOf('{ "a": 1 }', { structuredContent: { a: 1 } }), { like: { a: 1 } });
  assert.deepEqual(expectOf('Found it', { structuredContent: { a: 1 } }), { like: { a: 1 }, equals: 'Found it' });
  const refusal = { status: 'failed', failure: 'tool-error', isError: true };
  assert.deepEqual(expectOf('No', refusal), { isError: true, like: 'No' });
  assert.deepEqual(expectOf('No', { ...refusal, rating: 'bad' }), { isError: false });
  assert.deepEqual(expectOf('No', { ...refusal, failure: 'timeout' }), { isError: false });
  const flagged = propose('Hi', { rating: 'bad', comment: 'greets by name' });
  assert.deepEqual([flagged.name, flagged.test.record], ['tool greets by name', 'r']);
  assert.throws(() => readTest(flagged.test), /contains must be a string that is not empty/);
});

test('a flagged record is expected as it is now only if the flagged output would fail', () => {
  const flagged = said({ count: 0, tookMs: 3 });
  assert.deepEqual(expectOf({ count: 0, tookMs: 4 }, { rating: 'bad' }, { flagged }), { contains: '' });
  assert.deepEqual(expectOf({ count: 2, tookMs: 4 }, { rating: 'bad' }, { flagged }), {
    like: { count: 2, tookMs: '<any>' },
  });
});

test('what a second call changes is left open, and the user is told', () => {
  const first = { n: 1, token: 'a8f', note: 'Request req_a8f found 3', expires: '2026-03-02T10:00:00Z', list: [1] };
  const second = said({
    n: 1,
    token: 'b9e',
    note: 'Request req_b9e found 3',
    expires: '2026-03-02T10:00:07Z',
    list: [1, 2],
  });
  const { test: proposed, notes } = propose(first, {}, { second });
  assert.deepEqual(proposed.steps[0].expect.like, {
    n: 1,
    token: '<any>',
    note: 'Request <any> found 3',
    expires: '<time>',
    list: '<any>',
  });
  assert.deepEqual(notes, ['Any value passes at $.token, $.list.']);
  assert.deepEqual(expectOf('a8f', {}, { second: said('b9e') }), { contains: '' });
});

test('a tool that writes may number its things anew', () => {
  const writes = { annotations: undefined, input: '{"projectId":3}' };
  assert.deepEqual(expectOf({ id: 9, projectId: 3, count: 2 }, writes), {
    like: { id: '<any>', projectId: 3, count: 2 },
  });
  assert.deepEqual(expectOf('Created BUG-9 in #3, 2 open', writes), { like: 'Created BUG-<any> in #3, 2 open' });
});

test('an object whose keys are fresh ids or times is expected by its values', async () => {
  const board = (title) => ({
    total: 2,
    lanes: [{ cards: { [crypto.randomUUID()]: { title }, [crypto.randomUUID()]: { seen: { [NOW]: 1 } } } }],
    due: { '2031-01-01T00:00:00Z': 1 },
  });
  const { test: proposed, notes } = propose(board('a'));
  const { expect } = readTest(proposed).steps[0];
  assert.deepEqual(expect.at, { '$.lanes[0].cards.*': [{ title: 'a' }, { seen: '<any>' }] });
  assert.deepEqual(expect.like.due, { '2031-01-01T00:00:00Z': 1 });
  assert.deepEqual(notes, ['Any value passes at $.lanes[0].cards.*.seen.']);
  const failures = async (data) => (await findMismatches(expect, { text: '', data, isError: false }, runInVm)).length;
  assert.deepEqual([await failures(board('a')), await failures(board('b'))], [0, 1]);
  assert.deepEqual(expectOf({ [UUID]: 'open' }), { at: { '$.*': ['open'] } });
});

test('a big result is expected by a few paths, among them what its fix changed', () => {
  const page = (title) => ({
    items: Array.from({ length: 900 }, (_, id) => ({ id, title: id === 450 ? title : 'x'.repeat(30) })),
    next: '900',
    uid: UUID,
  });
  assert.deepEqual(expectOf(page('right'), { first: said(page('wrong')) }).at, {
    '$.items[450].title': 'right',
    '$.next': '900',
    '$.uid': '<uuid>',
    '$.items[0]': { id: 0, title: 'x'.repeat(30) },
    '$.items[-1].id': 899,
  });
  assert.match(expectOf(`Start${' word'.repeat(1e5)} end`).like, /^Start( word){90,100} ?<any>.{400,500} end$/);
  assert.match(expectOf('x'.repeat(1e6)).like, /^x{500}<any>x{500}$/);
});

test('a value that came from an earlier result becomes a reference', () => {
  const step = (input, value, annotations) => ({
    record: recordOf(value, { input: JSON.stringify(input), annotations }),
  });
  const replies = { roots: ['file:///p/my%20docs', 'file:///pp'], answers: [{ action: 'accept' }] };
  const { test: scenario } = proposeTest(
    [
      step({ title: 'Login fails' }, { id: 7, uid: UUID, title: 'Login fails', rank: 5 }),
      step({ issueId: 7, limit: 5, title: 'Login fails' }, { id: 7, uid: UUID, votes: 7 }, READS),
      { ...step({ target: UUID }, 'Deleted #7'), replies },
    ],
    'file:///p',
  );
  assert.deepEqual(readTest(scenario), {
    server: 's',
    roots: ['my docs', 'file:///pp'],
    steps: [
      {
        tool: 'tool',
        input: { title: 'Login fails' },
        as: 'step1',
        expect: { like: { id: '<any>', uid: '<uuid>', title: 'Login fails', rank: 5 } },
      },
      {
        tool: 'tool',
        input: { issueId: '${step1.data.id}', limit: 5, title: 'Login fails' },
        expect: { like: { id: '${step1.data.id}', uid: '${step1.data.uid}', votes: 7 } },
      },
      {
        tool: 'tool',
        input: { target: '${step1.data.uid}' },
        answers: replies.answers,
        expect: { like: 'Deleted #${step1.data.id}' },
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
