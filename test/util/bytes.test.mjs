import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byteLength } from '../../src/util/bytes.ts';

test("a text's size is that of its UTF-8", () => {
  for (const text of ['', 'plain\x7f', 'Grüße', '\x80', '→→→', '😀', 'a\ud800b']) {
    assert.equal(byteLength(text), Buffer.byteLength(text), text);
  }
});
