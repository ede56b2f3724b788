import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contentOf, defaultsText } from '../../../../src/model/servers/elicitation.ts';
import { exampleArguments } from '../../../../src/model/schema/example-arguments.ts';
import { parseJson, stringifyJson } from '../../../../src/util/json/json.ts';
import { parseRoots } from '../../../../src/model/servers/roots.ts';
import { Field } from '../../../../src/model/schema/form/field.ts';
import { suggestionsAt } from '../../../../src/model/schema/form/suggestions.ts';
import { warningsFor } from '../../../../src/model/schema/form/warnings.ts';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const STRING = { type: 'string' };

function form(schema, text = '{}') {
  const root = new Field(schema);
  root.set(parseJson(text));
  const at = (...path) => path.reduce((field, key) => field.children.find((child) => child.key === key), root);
  return { root, at, text: () => stringifyJson(root.value) };
}

test('what a form cannot express is edited as JSON', () => {
  const properties = {
    remote: { $ref: 'https://example.invalid/schema.json' },
    loop: { $ref: '#/properties/loop' },
    fan: { anyOf: Array(20).fill({ $ref: '#/properties/fan' }) },
    malformed: { $ref: '#/%' },
    anything: true,
    map: { type: 'object', additionalProperties: STRING },
    mismatch: { type: 'integer' },
    long: { type: 'array', items: STRING },
    windowsText: STRING,
  };
  const value = { mismatch: '007', long: Array(201).fill('x'), windowsText: 'a\r\nb', unknown: 1 };
  const { root } = form(object(properties), JSON.stringify(value));
  assert.deepEqual(
    root.children.map(({ key, control }) => [key, control]),
    [...Object.keys(properties), 'unknown'].map((key) => [key, 'json']),
  );
});

test('a mismatch stays in its JSON box while it is mended', () => {
  const { at, text } = form(object({ qty: { type: 'integer' } }), '{"qty":"007"}');
  at('qty').type('7');
  assert.deepEqual([at('qty').control, text()], ['json', '{"qty":7}']);
  at('qty').set(undefined);
  assert.equal(at('qty').control, 'number');
});

test('a deep value and a schema that requires itself are bounded', () => {
  const keys = [...'abcdefghijklmnopqrstuvwxyz'];
  const schema = object(Object.fromEntries(keys.map((key) => [key, { $ref: '#' }])), { required: keys });
  assert.ok(exampleArguments(schema).length < 20_000);
  const { at } = form(schema, `${'{"a":'.repeat(50)}{}${'}'.repeat(50)}`);
  assert.equal(at(...Array(13).fill('a')).control, 'json');
});

test('keys named like built-ins are ordinary keys', () => {
  const { at, text } = form(
    JSON.parse('{"properties":{"__proto__":{"type":"string"},"constructor":{"type":"string"}}}'),
  );
  assert.equal(at('constructor').value, undefined);
  at('__proto__').type('x');
  assert.equal(text(), '{"__proto__":"x"}');
});

test('allOf, escaped pointers and tuples are followed', () => {
  const pair = { type: 'array', prefixItems: [STRING, { type: 'number' }] };
  const schema = { allOf: [{ $ref: '#/$defs/a~1b' }, object({ pair })], $defs: { 'a/b': object({ a: STRING }) } };
  const { at } = form(schema, '{"pair":["x",1]}');
  assert.deepEqual([at('a').control, at('pair', 0).control, at('pair', 1).control], ['string', 'string', 'number']);
});

test('a branch is found by its tag, and switching keeps shared and unknown keys', () => {
  const branch = (kind, key) => object({ kind: { const: kind }, [key]: STRING }, { required: ['kind', key] });
  const schema = object({ note: STRING }, { oneOf: [branch('cat', 'toy'), branch('dog', 'lead')] });
  const { root, text } = form(schema, '{"kind":"dog","lead":"red","note":"n","extra":1}');
  assert.equal(root.label(root.variant), 'kind: "dog"');
  root.choose(root.variants[0]);
  assert.equal(text(), '{"kind":"cat","toy":"","note":"n","extra":1}');
});

test('completion offers missing keys and fixed values', () => {
  const schema = object({ size: { enum: ['s', 10] }, rows: { type: 'array', items: { $ref: '#' } } });
  const complete = (marked) => {
    const text = marked.replace('|', '');
    const { from, to, options } = suggestionsAt(text, marked.indexOf('|'), schema);
    return options.map(({ insert }) => text.slice(0, from) + insert + text.slice(to));
  };
  assert.deepEqual(complete('{"size": 10, "r|"}'), ['{"size": 10, "rows": }']);
  assert.deepEqual(complete('{"rows": [], si|}'), ['{"rows": [], "size": }']);
  assert.deepEqual(complete('{"rows": [], "s|x": 1}'), ['{"rows": [], "size": 1}']);
  assert.deepEqual(complete('{"rows": [{"size": "|"}]}'), ['{"rows": [{"size": "s"}]}', '{"rows": [{"size": 10}]}']);
});

test('a wrong value gets one warning, and an unusable schema says so', async () => {
  const strict = object({ qty: { type: 'integer' } }, { additionalProperties: false });
  assert.deepEqual(
    warningsFor(strict, { qty: '007' }).map(({ pointer }) => pointer),
    ['/qty'],
  );
  assert.match(warningsFor(strict, { other: 1 })[0].message, /"other"/);
  const [warning] = warningsFor(object({ a: { $ref: 'https://example.invalid/a' } }), { a: 1 });
  assert.ok(warning.isUnchecked);
});

test('an elicitation starts from its defaults, and never rounds a number', () => {
  assert.equal(defaultsText(object({ a: STRING, b: { default: 2 } }, { required: ['a'] })), '{"b":2}');
  assert.throws(() => contentOf('{"id":9007199254740993}'), /more digits/);
});

test('roots are file URIs', () => {
  assert.deepEqual(parseRoots(' /a b/#1%\n\nC:\\x\n\\\\host\\share\nfile:///y'), [
    'file:///a%20b/%231%25',
    'file:///C:/x',
    'file://host/share',
    'file:///y',
  ]);
  assert.throws(() => parseRoots('src'), /"src" is not an absolute path/);
});
