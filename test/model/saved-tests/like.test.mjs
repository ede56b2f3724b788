import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fits, Matcher } from '../../../src/model/saved-tests/like/fit.ts';
import { upgradeTemplate } from '../../../src/model/saved-tests/like/placeholders.ts';
import { fillTemplate } from '../../../src/model/saved-tests/like/template.ts';
import { rewriterOf } from '../../../src/model/saved-tests/like/update.ts';
import { TemplateMaker } from '../../../src/model/saved-tests/propose/template-maker.ts';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { rewriteValue } from '../../../src/util/json/rewrite.ts';
import { parseJsonFile } from '../../../src/util/json/syntax.ts';

const UUID = '3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59';
const NOW = '2026-03-01T10:00:00.000Z';
const clockAt = (start) => ({ since: start - 100, start, end: start + 5 });
const clock = clockAt(Date.parse(NOW));
const sampleOf = (data, later = 0) => ({
  input: {},
  output: { output: [], structuredContent: data },
  clock: clockAt(clock.start + later),
});
const describe = (data, ...controls) =>
  new TemplateMaker(
    sampleOf(data),
    controls.map((it, n) => sampleOf(it, 4000 * (n + 1))),
  ).data();
const refit = (like, data, ...controls) =>
  rewriterOf({ like }, sampleOf(data), scope, new Matcher({ clock }))(controls.map((it) => sampleOf(it))).like;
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
    ['See <inline>.png\nDone', 'See a b.png\nDone', true],
    ['See <inline>.png\nDone', 'See a.png\nSee a.png\nDone', false],
    ['took <inline>', 'took 1 s\nand failed', false],
    ['<any>foo<inline>bar', 'foo\nfoo and bar', true],
    ['<inline>-<inline>-<number>', 'a-b-c-1', true],
    ['<any>a<inline>b', 'a'.repeat(1_000_000), false],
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
    [...new Matcher().departures({ items }, { items: actual })],
    [{ steps: ['items', 0], expected: undefined, actual: actual[0] }],
  );
});

test("version 2's placeholders", () => {
  const setting = {
    clock,
    structured: { a: [1] },
    unordered: new Set(['$.set', '$.lines']),
    tolerance: new Map([['$.sum', 1e-9]]),
  };
  for (const [template, value, holds] of [
    [['<id:a>', 'Made **<id:a>**.'], ['tk_9', 'Made **tk_9**.'], true],
    [['<id:a>', 'Made <id:a>.'], ['tk_9', 'Made tk_8.'], false],
    [['<id:a>', '<id:b>'], [7, 7], false],
    [['/o/<id:a>/i/<id:b>'], [`/o/${UUID}/i/a-b`], true],
    [['<id:a>'], [null], false],
    [['id: <id:a>'], ['id: undefined'], false],
    [{ hash: '<id:short><id:hash>', short: '<id:short>' }, { hash: 'abc1234ff', short: 'abc1234' }, true],
    [{ hash: '<id:short><id:hash>', short: '<id:short>' }, { hash: 'abc1234ff', short: 'abc1235' }, false],
    [{ '<id:k>': 1, '<id:l>': 2 }, { y: 2, x: 1 }, true],
    [{ '<id:k>': 1, '<id:l>': 2 }, { y: 1, x: 1 }, false],
    [['<now>', 'at <now>', '<now>'], [NOW, 'at Mar 1, 2026, 10:00 AM UTC', clock.start], true],
    [['<now>'], ['2026-03-01T10:00:09Z'], false],
    [['<now+1d>', '<now-2h>'], ['2026-03-02T10:00:00Z', '2026-03-01T08:00:00Z'], true],
    [['<now+1d>'], ['2026-03-03T10:00:00Z'], false],
    [['<number>', 'in <number> ms'], [1.5, 'in 12 ms'], true],
    [['<number>'], [null], false],
    [['<data>', 'Found:\n<data>\nBye'], ['{ "a": [1] }', 'Found:\n{"a":[1]}\nBye'], true],
    [['<data>'], ['[object Object]'], false],
    [{ set: ['<any>', 1, { n: '<number>' }] }, { set: [{ n: 2 }, 1, 5] }, true],
    [{ set: [1, 1, 2] }, { set: [2, 2, 1] }, false],
    [{ other: [1, 2] }, { other: [2, 1] }, false],
    [{ lines: 'a <number>\nb' }, { lines: 'b\na 3' }, true],
    [{ sum: 0.6 }, { sum: 0.6000000000000001 }, true],
    [{ sum: 0.6 }, { sum: 0.7 }, false],
    [['<=now> <=id:a> <==data>'], ['<now> <id:a> <=data>'], true],
  ]) {
    assert.equal(new Matcher(setting).fits(template, value), holds, stringifyJson([template, value]));
  }
});

test('a template of version 1 means what it meant', () => {
  const template = { '<any>': ['<now> <=now> <number> <id:a> <data>', '<=any> <any>'] };
  assert.ok(fits(upgradeTemplate(template), { '<any>': ['<now> <=now> <number> <id:a> <data>', '<any> x'] }));
  assert.ok(!fits(upgradeTemplate(template), { key: ['<now> <=now> <number> <id:a> <data>', '<any> x'] }));
  assert.ok(!fits(upgradeTemplate(['<number>']), [1]));
});

test('a template leaves open what is known or seen to vary, and pins the rest', () => {
  const due = '2026-03-15T09:17:00.000Z';
  const at = (later) => new Date(clock.start + later).toISOString();
  const data = (later) => ({
    uid: UUID,
    fresh: crypto.randomUUID(),
    at: at(later),
    until: at(later + 864e5),
    due,
    tookMs: 0,
    timeoutMs: 500,
    text: '<time>',
  });
  const pinned = { uid: UUID, at: '<now>', due, tookMs: '<number>', timeoutMs: 500, text: '<=time>' };
  assert.deepEqual(describe(data(0), data(4000), data(8000)), { ...pinned, fresh: '<uuid>', until: '<now+1d>' });
  const alone = data(0);
  assert.deepEqual(describe(alone), { ...pinned, fresh: alone.fresh, until: '<now+1d>' });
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
  assert.deepEqual(refit(written, value, ...[1, 2].map(() => ({ ...value, uid: crypto.randomUUID() }))), {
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
      const holds = (template, value) => new Matcher({ clock }).fits(fillTemplate(template, scope), value);
      assert.ok(holds(describe([first]), [first]));
      assert.ok(holds(refit(describe([first]), [second]), [second]));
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

test('a text is refitted only in the lines that do not hold', () => {
  const [kept, said] = ['- [Shot](..<any>/page.png)', '- [Shot](../../tmp/run-1/page.png)'];
  const sample = { input: {}, output: { output: [{ type: 'text', text: `${said}\nSize 12 kB` }] }, clock };
  const rewrite = rewriterOf({ text: `${kept}\nSize 10 kB` }, sample, scope, new Matcher({ clock }));
  assert.equal(rewrite([]).text, `${kept}\nSize 12 kB`);
});
