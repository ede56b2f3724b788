import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { selectText } from '../../../src/model/calls/select.ts';
import { shorten, shortenOutput } from '../../../src/model/calls/shorten.ts';
import { locate } from '../../../src/util/json/locate.ts';

const issues = Array.from({ length: 450 }, (_, id) => ({ id, title: `Issue ${id}`, body: 'words '.repeat(30) }));
const PAGE = { issues, 'long text': 'x'.repeat(9000), total: 900, nextCursor: 'abc' };

test('the keys after a long array survive, and every note names a select that works', () => {
  const short = shorten(JSON.stringify(PAGE, null, 2), 8000, '$');
  const { issues: shown, total, nextCursor } = JSON.parse(short);
  assert.ok(short.length <= 2000, `${short.length}`);
  assert.deepEqual([shown[0], shown.at(-1), total, nextCursor], [issues[0], issues.at(-1), 900, 'abc']);
  const [slice, text] = [...short.matchAll(/select (\$[^"]*)/g)].map(([, path]) =>
    JSON.parse(selectText({ output: [], structuredContent: PAGE }, path, locate)),
  );
  assert.deepEqual([slice[0], text], [issues[shown.length - 2], PAGE['long text']]);
  assert.match(shown.at(-2), new RegExp(`${450 - shown.length + 1} more of 450 items`));
});

test('what is kept is spelled as it was sent', () => {
  const text = `{"2024":1.0,"2022":9007199254740993,"list":${JSON.stringify(issues)},"2022":1e2}`;
  assert.match(shorten(text, 8000, '$'), /^\{"2024":1\.0,"2022":9007199254740993,"list":\[.*\],"2022":1e2\}$/);
});

test('a selection and structured content are spelled as they were sent', () => {
  const json = '{"rows": [{"n": 1.0, "2": 1e3, "1": 0}, {"n": 0, "n": 2.50}]}';
  const asText = { output: [{ type: 'text', text: ` ${json}\n` }] };
  const resultText = `{"structuredContent":${json}}`;
  const asData = { output: [{ type: 'text', text: 'Two' }], structuredContent: JSON.parse(json), resultText };
  for (const result of [asText, asData]) {
    assert.equal(selectText(result, '$.rows[0]', locate), '{"n":1.0,"2":1e3,"1":0}');
    assert.equal(selectText(result, '$..n', locate), '[1.0,2.50]');
    assert.equal(selectText(result, '$.rows[-1].n', locate), '2.50');
  }
  assert.equal(shortenOutput(asData, 100).structuredContent, json.replaceAll(' ', ''));
});

test('a text within the limit is untouched, and structured content is not sent twice', () => {
  const text = JSON.stringify({ a: 1 }, null, 2);
  const result = { output: [{ type: 'text', text }], structuredContent: { a: 1 } };
  assert.deepEqual(shortenOutput(result, 100), { output: text });
  assert.equal(shortenOutput({ ...result, structuredContent: { a: 2 } }, 100).structuredContent, '{"a":2}');
});

test('any JSON stays JSON, and small', () => {
  const wide = Object.fromEntries(issues.map((issue) => [issue.title, issue]));
  const deep = Array.from({ length: 200 }).reduce((inner) => ({ inner: [inner], issues }), 1);
  const check = (value) => {
    const short = shorten(JSON.stringify([value, PAGE]), 2000, '$');
    assert.ok(JSON.parse(short) && short.length < 3000, `${short.length}`);
  };
  [wide, deep, { ['k'.repeat(50_000)]: 1 }, '"\n'.repeat(5000), '\u0001'.repeat(5000)].forEach(check);
  fc.assert(fc.property(fc.jsonValue({ size: 'large', maxDepth: 4 }), check), { numRuns: 30 });
});
