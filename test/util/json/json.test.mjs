import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { formatSpan } from '../../../src/util/format.ts';
import { parseArguments, parseJsonFile } from '../../../src/util/json/syntax.ts';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { PRODUCT } from '../../../src/model/product.ts';

test('numbers keep every digit, and digits in strings are left alone', () => {
  const text =
    '{"id":9007199254740993,"pi":3.14159265358979323846,"huge":1e400,"s":"a\\"9007199254740993","n":[-9007199254740995]}';
  assert.equal(stringifyJson(parseJson(text)), text);
});

test('ordinary JSON parses exactly as JSON.parse does', () => {
  const same = (text) => assert.deepEqual(parseJson(text), JSON.parse(text));
  fc.assert(fc.property(fc.json(), same), { seed: 1, numRuns: 500 });
});

for (const [text, message] of [
  ['{"a": 1,\n}', 'JSON does not allow a trailing comma (line 1, column 8)'],
  ['{\n  // why\n  "a": 1}', 'JSON does not allow comments (line 2, column 3)'],
  ['{“a”: 1}', 'Curly quotes are not JSON; use straight double quotes (line 1, column 2)'],
  ["{'a': 1}", 'JSON needs double quotes, not single ones (line 1, column 2)'],
  ['{"a": 1', 'The JSON ends too early. Expected a closing } (line 1, column 8)'],
  ['[1]', 'Arguments must be a JSON object, such as {"name": "value"} (line 1, column 1)'],
]) {
  test(`arguments: ${message}`, () => assert.throws(() => parseArguments(text), { message }));
}

test('JSON that is nested too deeply is refused, whether or not it is valid', () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
  assert.equal(stringifyJson(parseArguments(nested(512))), nested(512));
  for (const text of [nested(513), nested(100_000), '['.repeat(100_000)]) {
    assert.throws(() => parseArguments(text), /deeper than the limit of 512 levels \(line 1/);
  }
});

test('a file may have a byte-order mark, comments and trailing commas', () => {
  assert.deepEqual(parseJsonFile('\ufeff{ /* x */ "a": [1, "//,]",], // y\r\n}'), { a: [1, '//,]'] });
});

test('a span shows its largest units', () => {
  const spans = [0, 45_000, 200_000, 3_600_000, ((2 * 24 + 3) * 60 + 15) * 60_000];
  assert.deepEqual(spans.map(formatSpan), ['0s', '45s', '3m 20s', '1h 0m', '2d 3h 15m']);
});

test('the version that we report is the one that is packed', () => {
  assert.equal(PRODUCT.version, JSON.parse(readFileSync('package.json', 'utf8')).version);
});
