import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseTree } from '../../../src/util/json/tree.ts';
import { finishNow } from '../../../src/util/work.ts';

const parse = (text) => finishNow(parseTree(text));

function valueOf({ type, value, children }) {
  if (type === 'object') return Object.fromEntries(children.map((child) => [child.key, valueOf(child)]));
  return type === 'array' ? children.map(valueOf) : type === 'string' ? value : JSON.parse(value);
}

test('keeps the order of keys, their repeats and the spelling of numbers', () => {
  const { children } = parse('{"2024":10.0, "2022":1e3, "2024":-0}').root;
  assert.deepEqual(
    children.map(({ key, value }) => `${key}=${value}`),
    ['2024=10.0', '2022=1e3', '2024=-0'],
  );
});

test('accepts just what JSON.parse accepts, and reads the same value', () => {
  const token = fc.constantFrom(...'{}[],:" \\\n-.e01', '"a"', '"\\u00fc"', 'null', '[]', '{}');
  const soup = fc.array(token, { maxLength: 7 }).map((tokens) => tokens.join(''));
  fc.assert(
    fc.property(fc.oneof(soup, soup, fc.json()), (text) => {
      const tree = parse(text);
      if (tree) assert.deepEqual(valueOf(tree.root), JSON.parse(text));
      else assert.throws(() => JSON.parse(text));
    }),
    { numRuns: 2000 },
  );
});
