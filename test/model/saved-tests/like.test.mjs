import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { departures, fits } from '../../../src/model/saved-tests/like/fit.ts';
import { fillTemplate, refit, templateOf } from '../../../src/model/saved-tests/like/template.ts';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { rewriteValue } from '../../../src/util/json/rewrite.ts';
import { parseJsonFile } from '../../../src/util/json/syntax.ts';

const UUID = '3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59';
const NOW = '2026-03-01T10:00:00.000Z';
const call = { startedAt: Date.parse(NOW), durationMs: 5 };
const describe = (value, key) => templateOf(value, call, key);
const scope = new Map([['made', { result: {}, data: { id: 7, title: '<any>' } }]]);

test('placeholders stand for values, also inside strings, and for nothing else', () => {
  for (const [template, value, holds] of [
    [{ a: '<any>' }, { a: [null] }, true],
    [{ a: '<any>' }, { b: 1 }, false],
    [{ a: 1 }, { a: 1, b: 2 }, false],
    [{ b: 2, a: 1 }, { a: 1, b: 2 }, true],
    [[1, 2], [2, 1], false],
    ['1', 1, false],
    ['<uuid>', UUID, true],
    ['<uuid>', `${UUID}0`, false],
    ['<uuid>', null, false],
    ['<time>', 1772359200000, true],
    ['<time>', 42, false],
    ['<time>', '2026-13-45T10:00:00Z', false],
    ['Made <uuid> at <time>.', `Made ${UUID} at ${NOW}.`, true],
    ['a<any>b<any>b', 'a\nbbb', true],
    ['a<any>ab', 'ab', false],
    ['<any> <uuid>', `x ${UUID} ${UUID}`, true],
    ['(.*)<any>', 'abc', false],
    ['Promise<=any>', 'Promise<any>', true],
    ['Promise<=any>', 'Promise<string>', false],
    [parseJson('9007199254740993'), parseJson('9007199254740992'), false],
    [`${'<any>a'.repeat(200)}b`, 'a'.repeat(100_000), false],
    [fillTemplate('${made.data.title}', scope), 'anything', false],
  ]) {
    assert.equal(fits(template, value), holds, stringifyJson([template, value]).slice(0, 200));
  }
});

test('an inserted item is one departure', () => {
  const items = [1, 2, 3].map((id) => ({ id, uid: '<uuid>' }));
  const actual = [0, 1, 2, 3].map((id) => ({ id, uid: UUID }));
  assert.deepEqual(
    [...departures({ items }, { items: actual })],
    [{ steps: ['items', 0], expected: undefined, actual: actual[0] }],
  );
});

test('a template leaves open what is fresh, but not a due date', () => {
  const due = '2026-03-15T10:00:00.000Z';
  assert.deepEqual(
    describe({ uid: UUID, at: NOW, epoch: call.startedAt, due, tookMs: 0, timeoutMs: 5, text: `In ${UUID} <time>` }),
    {
      uid: '<uuid>',
      at: '<time>',
      epoch: '<time>',
      due,
      tookMs: '<any>',
      timeoutMs: 5,
      text: 'In <uuid> <=time>',
    },
  );
});

test('refitting keeps the placeholders and references that still hold', () => {
  const written = {
    id: '${made.data.id}',
    list: [{ n: 1, r: '<any>' }],
    text: '#${made.data.id} by <any>: 3 left',
    old: 1,
  };
  const value = {
    id: 7,
    list: [
      { n: 0, r: 5 },
      { n: 1, r: 6 },
    ],
    text: '#7 by bo: 4 left',
    uid: UUID,
  };
  assert.deepEqual(refit(written, value, scope, describe), {
    id: '${made.data.id}',
    list: [
      { n: 0, r: 5 },
      { n: 1, r: '<any>' },
    ],
    text: '#${made.data.id} by <any>: 4 left',
    uid: '<uuid>',
  });
});

const text = fc.string({
  unit: fc.constantFrom('<', '>', '=', 'any', '<any>', '<time>', '${', '$', '}', ' ', '\n', '1', UUID, NOW),
});
const { value: json } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.nat(3),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('value'), { noNullPrototype: true }),
  ),
}));

test('any value fits its own template, and any template that was refitted to it', () => {
  fc.assert(
    fc.property(json, json, (first, second) => {
      assert.ok(fits(fillTemplate(describe(first), scope), first));
      assert.ok(fits(fillTemplate(refit(describe(first), second, scope, describe), scope), second));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('rewriting a value keeps the comments and the layout around it', () => {
  const before =
    '{ "like": {\r\n  // why\r\n  "a": 1, // one\r\n  "gone": 2, // two\r\n  "b": [1, 9007199254740993] // end\r\n} }';
  const after =
    '{ "like": {\r\n  // why\r\n  "a": 5, // one\r\n  // two\r\n  "b": [1, 2, 9007199254740993], // end\r\n  "c": true\r\n} }';
  assert.equal(rewriteValue(before, ['like'], parseJson('{"a":5,"b":[1,2,9007199254740993],"c":true}')), after);
  fc.assert(
    fc.property(json, json, fc.constantFrom('\n', ' // a, b\n', '\n// c\n', ' /* , */ ', ''), (first, second, gap) => {
      const source = `{"like": ${JSON.stringify(first, null, 1).replaceAll('\n', gap)}}`;
      assert.deepEqual(parseJsonFile(rewriteValue(source, ['like'], second)), { like: second });
    }),
    { seed: 1, numRuns: 1000 },
  );
});
