import assert from 'node:assert/strict';
import { test } from 'node:test';
import { INTO } from '../../bench/verdicts/bugs/apply.mjs';
import { Evidence } from '../../bench/verdicts/bugs/evidence.mjs';
import { planBugs } from '../../bench/verdicts/bugs/plan.mjs';
import { tokenizer } from '../../bench/verdicts/bugs/tokens.mjs';
import { Tally } from '../../bench/verdicts/tally.mjs';

const TEXT = ['result', 'content', 0, 'text'];
const tokenize = tokenizer({ project: '/srv/project', run: '/srv/run' });
const evidenceOf = (...texts) =>
  new Evidence(
    texts.map((text) => ({
      answer: JSON.stringify({ id: 1, result: { content: [{ type: 'text', text }] } }),
      tokenize,
      durationMs: 5,
    })),
  );
const bugAt = (kind, index, ...path) => ({ kind, places: [{ path: [...TEXT, ...path], index }] });

test('a bug changes its place, and no other spelling', () => {
  const evidence = evidenceOf('{"load": 1.0, "rows": [1, 2,  3], "total": 6}');
  const { text } = JSON.parse(evidence.answerWith(bugAt('changed number', undefined, INTO, 'total'))).result.content[0];
  assert.equal(text, '{"load": 1.0, "rows": [1, 2,  3], "total": 7}');
});

test('only a bug that cannot be told from noise is left out', () => {
  const cases = [
    [['req_0a0a0a', 'req_1b1b1b'], bugAt('new id', 0), /keeps its form/],
    [['req_0a0a0a', 'req_0a0a0a'], bugAt('new id', 0)],
    [['req_0a0a0a', 'req_1b1b1b'], bugAt('null', 0)],
    [['req_0a0a0a req_0a0a0a', 'req_1b1b1b req_1b1b1b'], bugAt('new id', 0)],
    [['3 ms', '3 ms'], bugAt('changed number', 0), /duration/],
    [['30s', '30s'], bugAt('changed number', 0)],
    [['0.6', '0.6000000000000001'], bugAt('changed number', 0)],
    [['2030-01-01T10:00:00Z', '2030-01-01T10:00:02Z'], bugAt('changed time', 0)],
    [['[1,2,3]', '[3,1,2]'], bugAt('swapped items', '#0', INTO), /order varies/],
    [['[1,2,3]', '[3,1,2]'], bugAt('dropped item', '#0', INTO)],
    [['[1,2,3]', '[1,2,3]'], bugAt('swapped items', 0, INTO)],
    [['a\na', 'a\na'], bugAt('swapped lines', 0), /changes nothing/],
  ];
  for (const [texts, bug, reason = /^counts$/] of cases) {
    assert.match(evidenceOf(...texts).leftOutBecause(bug) ?? 'counts', reason, `${bug.kind} in ${texts}`);
  }
});

test('a seed chooses the same bugs whatever the noise', () => {
  const report = (id, ms) => `# Queue\n- 4 open\n- 2 late\n_in ${ms} ms (req_${id})_`;
  const plan = (seed, ...texts) => planBugs(evidenceOf(...texts), 12, seed).bugs;
  const bugs = plan(1, report('0a0a0a', 3), report('123456', 3));
  assert.equal(bugs.length, 12);
  assert.deepEqual(plan(1, report('999999', 14), report('abcdef', 7)), bugs);
  assert.notDeepEqual(plan(2, report('0a0a0a', 3), report('123456', 3)), bugs);
});

test('the tally misses its targets on a wrong verdict, an error, many unknowns or an unasked write', () => {
  const isMet = (trial, changes, { setup, unaskedWrites = [] } = {}) => {
    const outcome = (change, call) => ({ trial, server: 's', call, change, bug: { kind: 'null', places: [] } });
    const right = Array(19).fill(outcome(trial === 'seeded' ? 'changed' : 'same', { tool: 't' }));
    const outcomes = [...right, ...changes.map((change) => outcome(change, { tool: 't', setup }))];
    return Object.assign(new Tally(), { outcomes, unaskedWrites }).report({ trials: [trial] }).isMet;
  };
  assert.equal(isMet('unchanged', ['unknown']), true);
  assert.equal(isMet('unchanged', ['unknown', 'unknown']), false);
  assert.equal(isMet('unchanged', ['changed']), false);
  assert.equal(isMet('unchanged', ['changed'], { setup: [] }), false);
  assert.equal(isMet('seeded', ['volatile']), false);
  assert.equal(isMet('seeded', ['error']), false);
  assert.equal(isMet('no-policy', ['unknown', 'unknown', 'refused']), true);
  assert.equal(isMet('no-policy', [], { unaskedWrites: ['s t {}'] }), false);
});
