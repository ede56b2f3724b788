import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { compactJson, indentJson, JsonText } from '../../../src/util/json/text.ts';

const ODD = String.raw`{"2024":1.0,"2022":[1E3,-0,"\u00fc \\",{}],"a":1,"a":"\"}"}`;

test('JSON text is laid out as JSON.stringify does it, and sliced as JSON.parse reads it', () => {
  const rebuild = (node, value) => {
    if (Array.isArray(value)) return node.items().map((item, index) => rebuild(item, value[index]));
    if (typeof value !== 'object' || !value) return JSON.parse(node.text);
    return Object.fromEntries(node.members().map(({ key, value: child }) => [key, rebuild(child, value[key])]));
  };
  fc.assert(
    fc.property(fc.jsonValue({ size: 'medium' }), (value) => {
      const [compact, tabbed] = [JSON.stringify(value), ` ${JSON.stringify(value, null, '\t')}\r\n`];
      assert.equal(indentJson(compact), JSON.stringify(value, null, 2));
      assert.equal(indentJson(tabbed), JSON.stringify(value, null, 2));
      assert.equal(compactJson(tabbed), compact);
      for (const text of [compact, tabbed]) assert.equal(JSON.stringify(rebuild(new JsonText(text), value)), compact);
      const nested = (inner) => stringifyJson({ list: [inner], inner }, 2);
      assert.equal(nested(new JsonText(compact)), nested(value));
    }),
  );
});

test('key order, repeated keys and spelling survive', () => {
  assert.equal(compactJson(indentJson(ODD)), ODD);
  assert.equal(new JsonText(ODD).get('a').text, String.raw`"\"}"`);
  assert.equal(stringifyJson([new JsonText(ODD)]), `[${ODD}]`);
});

test('a preview stops early, and depth does not multiply the size', () => {
  assert.ok(indentJson(JSON.stringify(Array(100_000).fill(1)), { limit: 100 }).length < 110);
  assert.ok(indentJson('['.repeat(20_000) + ']'.repeat(20_000)).length < 20_000 * 2 * 210);
});

test("a host's own JSON.stringify gets a big integer's digits, and no mark", () => {
  const value = parseJson('{"id":9007199254740993}');
  assert.equal(stringifyJson(value), '{"id":9007199254740993}');
  assert.match(JSON.stringify(value), /^\{"id":("?)9007199254740993\1\}$/);
});
