import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { findMismatches } from '../../../src/model/saved-tests/expectations.ts';
import { mismatchDiff } from '../../../src/model/saved-tests/mismatch-diff.ts';
import { escapeReferences, fillValue } from '../../../src/model/saved-tests/references.ts';
import { slugOf } from '../../../src/model/saved-tests/slug.ts';
import { parseTest, readTest } from '../../../src/model/saved-tests/test-format.ts';
import { versionOf } from '../../../src/model/saved-tests/versions.ts';
import { schemaProblems } from '../../../src/model/schema/validation.ts';
import { runInVm } from '../../../src/node/run-in-vm.ts';
import { isInspectorFile } from '../../../src/project/paths.ts';
import { inRepo } from '../../support/cli.mjs';

const stoppable = runInVm;
const expecting = (expect) => ({ steps: [{ tool: 'a', expect }] });

test('a hand-written test needs no version and no name', () => {
  const text = `{ "server": "shop", "timeoutMs": 30000, "steps": [
    { "run_test": "empty-cart" },
    { "tool": "add_item", "input": { "sku": "A1" }, "as": "added" },
    { "tool": "get_cart", "input": { "id": "\${added.structuredContent.cartId}" },
      "expect": { "contains": "A1", "structured": { "count": 1 } } } ] }`;
  assert.deepEqual(parseTest(text), { name: undefined, test: JSON.parse(text) });
  assert.deepEqual(parseTest(`\ufeff// A note\r\n${text.replace('} ] }', '}, ] }')}`).test, JSON.parse(text));
});

test('a faulty test is refused with the place and the cause', () => {
  const deep = JSON.parse(`${'{"a":'.repeat(200)}1${'}'.repeat(200)}`);
  for (const [value, message] of [
    [expecting({ contain: 'x' }), /steps\[0\]\.expect\.contain is not a known key.*contains/],
    [expecting({ equals: null }), /steps\[0\]\.expect\.equals must be a string, but it is null/],
    [expecting({ contains: '' }), /contains must be a string that is not empty/],
    [expecting({ matches: '(' }), /steps\[0\]\.expect\.matches: Invalid regular expression/],
    [{ steps: [{ tool: 'a', input: { b: ['${c.d}'] }, as: 'c' }] }, /input\.b\[0\]: \$\{c\.d\} needs an earlier step/],
    [expecting({ equals: '${open' }), /is not a reference.*write "\$\$\{"/],
    [{ steps: [{ run_test: 'a', tool: 'b' }] }, /steps\[0\]\.tool is not a known key/],
    [{ command: 'node', steps: [{ tool: 'a' }] }, /command is not a known key/],
    [expecting({ at: { 'a.b': 1 } }), /steps\[0\]\.expect\.at: a\.b is not a JSONPath/],
    [expecting({ at: {} }), /expect\.at must be an object that is not empty/],
    [expecting({ schema: { total: { minimum: 1 } } }), /expect\.schema\.total is not a keyword/],
    [expecting({ schema: { items: { minimum: '1' } } }), /schema\.items\.minimum must be a number/],
    [expecting({ schema: { not: { type: 'strng' } } }), /schema\.not\.type must be one or more of/],
    [expecting({ schema: { anyOf: [true, { pattern: '(' }] } }), /schema\.anyOf\[1\]\.pattern: Invalid/],
    [expecting({ schema: { properties: { a: { $ref: '#/$defs/a' } } } }), /a\.\$ref: .* is no place/],
    [{ steps: [{ tool: 'a', answers: [{ sure: true }] }] }, /answers\[0\]\.sure is not a known key/],
    [{ steps: [{ tool: 'a' }], cleanup: [{ tol: 'a' }] }, /cleanup\[0\]\.tol is not a known key/],
    [{ steps: [] }, /steps must hold 1 to 1000 steps/],
    [{ steps: [{ tool: 'a', input: deep }] }, /more than 100 levels/],
    [{ version: 3, novelty: true }, /version is 3.*Update/],
  ]) {
    assert.throws(() => readTest(value), message);
  }
  const twice = '{"steps":[{"tool":"a","expect":{"contains":"x",\n"contains":"y"}}]}';
  assert.throws(() => parseTest(twice), /"contains" is given twice \(line 2/);
  assert.throws(() => parseTest('\n'), /The test is empty/);
  assert.throws(() => parseTest('```json\n{}\n```'), /Markdown code fence/);
});

test("sorting a test's keys does not change its version", () => {
  assert.equal(versionOf(expecting({ equals: 'a', maxMs: 5 })), versionOf(expecting({ maxMs: 5, equals: 'a' })));
  assert.notEqual(versionOf(expecting({ equals: 'a' })), versionOf(expecting({ equals: 'b' })));
});

test('the JSON Schema and the validator agree on every change to a full test', () => {
  const schema = JSON.parse(readFileSync(inRepo('schemas/test.schema.json'), 'utf8'));
  const expect = {
    isError: true,
    equals: 'a',
    contains: 'a',
    matches: 'a',
    structured: {},
    maxMs: 5,
    like: 1,
    at: { $: 1 },
  };
  const answer = { action: 'accept', content: {} };
  const call = { tool: 'a', input: {}, as: 'b', answers: [answer], expect };
  const nested = { run_test: 'c' };
  const full = {
    $schema: 'x',
    version: 1,
    name: 'n',
    server: 's',
    timeoutMs: 5,
    steps: [call, nested],
    record: 'r',
    roots: ['.'],
    cleanup: [],
  };
  const keys = ['stray', 0, ...[full, call, nested, expect, answer].flatMap(Object.keys)];
  const values = [undefined, null, true, 0, 1, 1.5, 2, 1e9, '', ' ', 'a', 'a.b', [], [{}], {}, { tool: 'a' }];
  const accepts = (value) => {
    try {
      return Boolean(readTest(value));
    } catch (error) {
      assert.ok(error instanceof TypeError);
      return false;
    }
  };
  assert.ok(accepts(full));
  for (const holder of [full, full.steps, call, nested, expect, answer]) {
    for (const key of keys) {
      const original = holder[key];
      for (const value of values) {
        holder[key] = value;
        const changed = JSON.parse(JSON.stringify(full));
        assert.equal(accepts(changed), !schemaProblems(schema, changed).length, JSON.stringify(changed));
      }
      holder[key] = original;
    }
  }
});

test('a name in any script gives an id that is a file name everywhere', () => {
  const names = ['Sum: 40 + 2!', 'Корзина пуста', '合計は４２', 'कुल योग', 'Cafe\u0301', '../../up', 'NUL', 'com¹'];
  const ids = ['sum-40-2', 'корзина-пуста', '合計は42', 'कुल-योग', 'café', 'up', 'nul-test', 'com1-test'];
  assert.deepEqual(names.map(slugOf), ids);
  assert.notEqual(slugOf('❤️'), slugOf('🛒'));
  assert.notEqual(slugOf(`${'長'.repeat(200)}a`), slugOf(`${'長'.repeat(200)}b`));
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (name) => {
      const id = slugOf(name);
      assert.ok(isInspectorFile(`.mcp-inspector/results/${id}/${id}.json`));
      assert.doesNotMatch(id, /[<>:"|?*. ]/);
      assert.ok(Buffer.byteLength(id) < 120);
    }),
    { seed: 1 },
  );
});

test('references keep types and digits, and reach only what the server sent', () => {
  const scope = new Map([
    ['r', { result: parseJson('{"id":9007199254740993,"list":[{"ok":true}],"text":"${r.id}"}') }],
  ]);
  const filled = fillValue(['${r.id}', '#${r.id}', '${r.list[0]}', '${r.list.0.ok}', '${r.text}!', '$${r}'], scope);
  assert.equal(stringifyJson(filled), '[9007199254740993,"#9007199254740993",{"ok":true},true,"${r.id}!","${r}"]');
  for (const path of ['constructor', '__proto__', 'list.map', 'id.digits', 'text.length']) {
    assert.throws(() => fillValue([`\${r.${path}}`], scope), /Cannot fill in .* has no/);
  }
  assert.throws(() => fillValue(['${r.data.id}'], scope), /has no data/);
  const own = new Map([['r', { result: { data: 'its own' }, data: 'parsed' }]]);
  assert.deepEqual(fillValue(['${r.data}', '${r}'], own), ['its own', { data: 'its own' }]);
  assert.throws(() => fillValue(['${r.Id}'], scope), /its keys are: id, list, text/);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('$', '{', '}', 'r') }), (text) => {
      assert.deepEqual(fillValue(escapeReferences([text]), scope), [text]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

const judge = (expect, answer) =>
  findMismatches(expect, { text: '', isError: false, durationMs: 10, ...answer }, stoppable);

test('each expectation says what was expected and what came', async () => {
  const expect = { equals: '42', contains: '2', matches: '(?<=4)2', structured: { a: [{ b: 1 }] }, maxMs: 10 };
  assert.deepEqual(await judge(expect, { text: '42', structuredContent: { a: [{ b: 1, c: 2 }], d: 3 } }), []);
  const wrong = { text: '41', structuredContent: { a: [{ b: '1' }] }, isError: true, durationMs: 11 };
  assert.deepEqual(
    (await judge(expect, wrong)).map(({ message }) => message),
    [
      'Expected a result, but got an error: "41"',
      'Expected the text to equal "42", but got "41"',
      'Expected the text to contain "2", but got "41"',
      'Expected the text to match "(?<=4)2", but got "41"',
      'Expected structuredContent.a[0].b to be 1, but got "1"',
      'Expected an answer within 10 ms, but it took 11 ms',
    ],
  );
  for (const [expected, actual, count] of [
    ['{"a":9007199254740993}', '{"a":9007199254740993}', 0],
    ['{"a":9007199254740993}', '{"a":9007199254740992}', 1],
    ['{"a":[1]}', '{"a":[1,2]}', 1],
    ['{"a":null}', '{}', 1],
    ['{"__proto__":{}}', '{}', 1],
    ['{}', 'null', 1],
  ]) {
    const found = await judge({ structured: parseJson(expected) }, { structuredContent: parseJson(actual) });
    assert.equal(found.length, count, `${expected} in ${actual}`);
  }
});

test('a pattern that backtracks without end is stopped', async () => {
  await assert.rejects(judge({ matches: '^(a+)+$' }, { text: `${'a'.repeat(80)}!` }), /was stopped after 1000 ms/);
});

test('a diff shows the difference, however late or invisible', async () => {
  const diff = async (equals, text) => mismatchDiff((await judge({ equals }, { text }))[0]);
  assert.deepEqual(await diff('{"a":1,"b":2}', '{"a":1,"b":3}'), [
    '  {',
    '    "a": 1,',
    '-   "b": 2',
    '+   "b": 3',
    '  }',
  ]);
  assert.deepEqual(await diff('a\nb', 'a\r\nb'), ['- a', '+ "a\\r"', '  b']);
  const long = await diff(`${'same\n'.repeat(9000)}left`, `${'same\n'.repeat(9000)}right`);
  assert.ok(long.includes('- left') && long.includes('+ right') && long.length < 20);
});

test('a test of version 2 opens whole, and what is new in it needs that version', () => {
  const text = readFileSync(inRepo('test/fixtures/formats/test-v2.json'), 'utf8');
  const { name, ...written } = JSON.parse(text);
  assert.deepEqual(parseTest(text), { name, test: written });
  assert.deepEqual(schemaProblems(JSON.parse(readFileSync(inRepo('schemas/test.schema.json'), 'utf8')), written), []);
  const stepsOf = (version, ...steps) => readTest({ version, steps: steps.map((step) => ({ tool: 't', ...step })) });
  for (const step of [{ expect: { text: 'a' } }, { expect: { unordered: ['$'] } }, { input: { a: '${runDir}' } }]) {
    assert.throws(() => stepsOf(1, step), /needs "version": 2/);
  }
  const names = { expect: { like: ['<id:a>'] } };
  for (const steps of [[{ as: 'a' }, { as: 'a' }], [{ as: 'a' }, names], [names, { as: 'a' }], [{ as: 'runDir' }]]) {
    assert.throws(() => stepsOf(2, ...steps), /which is taken/);
  }
  assert.doesNotThrow(() => stepsOf(1, { as: 'a' }, { as: 'a' }));
  assert.throws(() => stepsOf(2, { input: { a: '${a}' }, ...names }), /needs an earlier step with "as": "a" or <id:a>/);
  assert.throws(() => stepsOf(2, { expect: { tolerance: { $: -1 } } }), /tolerance\.\$ must be a number, 0 or more/);
});
