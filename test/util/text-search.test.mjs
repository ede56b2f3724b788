import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Hits, patternFor } from '../../src/util/text/text-search.ts';
import { finishNow } from '../../src/util/work.ts';

function found(query, text) {
  const hits = new Hits(patternFor(query));
  finishNow(hits.collect(text));
  return hits.starts.map((start, at) => text.slice(start, hits.ends[at]));
}

test('a search ignores case, reads no syntax, and sees through JSON escapes', () => {
  assert.deepEqual(found('münchen', String.raw`MÜNCHEN M\u00fcnchen M\u00DCNCHEN Munchen`), [
    'MÜNCHEN',
    String.raw`M\u00fcnchen`,
    String.raw`M\u00DCNCHEN`,
  ]);
  assert.deepEqual(found('a.(b', 'a.(b ax(b'), ['a.(b']);
  assert.deepEqual(found('a/"b', String.raw`a\/\"b`), [String.raw`a\/\"b`]);
  assert.deepEqual(found('😀', String.raw`😀 \ud83d\ude00`), ['😀', String.raw`\ud83d\ude00`]);
  assert.deepEqual(found('aa', 'aaaaa'), ['aa', 'aa']);
  assert.deepEqual(found(`${'\\'.repeat(200)}x`, '\\'.repeat(2000)), []);
});
