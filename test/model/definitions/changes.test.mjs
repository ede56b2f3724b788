import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allChanges, definitionChanges } from '../../../src/model/definitions/changes.ts';

const object = (properties, more) => ({ type: 'object', properties, ...more });
const breaks = (before, after) =>
  definitionChanges([{ name: 't', ...before }], [{ name: 't', ...after }])
    .filter(({ level }) => level === 'breaking')
    .map(({ message }) => message);
const asInput = (a, b) => breaks({ inputSchema: object({ a }) }, { inputSchema: object({ a: b }) });
const asOutput = (a, b) => breaks({ outputSchema: object({ a }) }, { outputSchema: object({ a: b }) });
const [TEXT, NULL] = [{ type: 'string' }, { type: 'null' }];

test("Zod's safe range for an integer is no new bound", () => {
  const [integer, { MIN_SAFE_INTEGER: minimum, MAX_SAFE_INTEGER: maximum }] = [{ type: 'integer' }, Number];
  assert.deepEqual(asInput(integer, { ...integer, minimum, maximum }), []);
  assert.equal(asInput(integer, { ...integer, maximum: maximum - 1 }).length, 1);
});

test('a narrower schema breaks an input, and a wider one an output', () => {
  for (const [wide, narrow] of [
    [{ type: 'number' }, { type: 'integer' }],
    [{}, TEXT],
    [{ type: ['string', 'null'] }, TEXT],
    [{ anyOf: [TEXT, NULL] }, TEXT],
    [TEXT, { ...TEXT, enum: ['a'] }],
    [{ enum: ['a', 'b'] }, { const: 'a' }],
    [{ enum: ['a', 'b', 'c'] }, { oneOf: [{ const: 'a' }, { const: 'b' }] }],
    [{ maximum: 10 }, { maximum: 5 }],
    [{ minimum: 0 }, { exclusiveMinimum: 0 }],
    [TEXT, { ...TEXT, minLength: 1 }],
    [TEXT, { ...TEXT, pattern: '^a' }],
    [{ multipleOf: 2 }, { multipleOf: 4 }],
    [{ items: { type: 'number' } }, { items: { type: 'integer' } }],
    [object({ b: TEXT }), object({ b: TEXT }, { required: ['b'] })],
  ]) {
    const counts = [asInput(wide, narrow), asInput(narrow, wide), asOutput(narrow, wide), asOutput(wide, narrow)];
    assert.deepEqual(
      counts.map(({ length }) => length > 0),
      [true, false, true, false],
      JSON.stringify([wide, narrow]),
    );
  }
});

test('a renamed parameter is a removal and a new requirement; an added field breaks nothing', () => {
  const closed = (name) => object({ [name]: TEXT }, { required: [name], additionalProperties: false });
  assert.deepEqual(asInput(closed('id'), closed('key')), [
    'Input $.a.id: it was removed.',
    'Input $.a.key: it is now required.',
  ]);
  const more = { ...closed('id'), properties: { id: TEXT, extra: TEXT } };
  assert.deepEqual([asInput(closed('id'), more), asOutput(closed('id'), more)], [[], []]);
  assert.deepEqual(breaks({ outputSchema: more }, {}), ['Its outputSchema was removed.']);
});

test('references are followed, also in a cycle, and another spelling is no break', () => {
  const tree = (id) => ({
    inputSchema: object({ root: { $ref: '#/$defs/n' } }, { $defs: { n: object({ id, next: { $ref: '#/$defs/n' } }) } }),
  });
  assert.equal(breaks(tree(TEXT), tree(NULL))[0], 'Input $.root.id: its type went from string to null.');
  assert.deepEqual(breaks(tree({ type: ['string', 'null'] }), tree({ anyOf: [NULL, { allOf: [TEXT] }] })), []);
});

test('a hint that became less safe breaks, and one that became safer does not', () => {
  for (const [safe, risky] of [
    [{ readOnlyHint: true }, undefined],
    [{ destructiveHint: false }, { destructiveHint: true }],
    [{ idempotentHint: true }, {}],
    [{ openWorldHint: false }, {}],
  ]) {
    assert.ok(breaks({ annotations: safe }, { annotations: risky }).length);
    assert.deepEqual(breaks({ annotations: risky }, { annotations: safe }), []);
  }
});

test('tools that come, go or are reworded are told apart, and order is no change', () => {
  const before = [{ name: 'gone' }, { name: 'same', inputSchema: { a: 1, b: 2 } }, { name: 'reworded' }];
  const after = [
    { name: 'reworded', description: 'x' },
    { inputSchema: { b: 2, a: 1 }, name: 'same' },
    { name: 'new' },
  ];
  assert.deepEqual(
    definitionChanges(before, after).map(({ tool, level }) => `${tool} ${level}`),
    ['gone breaking', 'reworded change', 'new change'],
  );
});

test('a required task, a hidden tool, and a lost prompt, argument or resource are breaking', () => {
  const tool = { name: 'get', inputSchema: { type: 'object' } };
  const before = {
    tools: [tool],
    prompts: [{ name: 'a', arguments: [{ name: 'x' }] }, { name: 'b' }],
    resources: [{ uri: 'n://1' }],
  };
  const breaksOf = (after) =>
    allChanges(before, { ...before, ...after }).map(({ level, tool, message }) => `${level} ${tool}: ${message}`);
  assert.deepEqual(breaksOf({ tools: [{ ...tool, execution: { taskSupport: 'required' } }] }), [
    'breaking get: It can now be called only as a task (taskSupport).',
  ]);
  assert.deepEqual(breaksOf({ tools: [{ ...tool, _meta: { ui: { visibility: ['app'] } } }] }), [
    'breaking get: The model can no longer call it (visibility).',
  ]);
  assert.deepEqual(breaksOf({ prompts: [{ name: 'a', arguments: [{ name: 'x', required: true }] }], resources: [] }), [
    'breaking prompt a: Its argument "x" is now required.',
    'breaking prompt b: It was removed.',
    'breaking resource n://1: It was removed.',
  ]);
  assert.deepEqual(allChanges({ tools: [tool] }, before), []);
});
