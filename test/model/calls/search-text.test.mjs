import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.js';
import { searchableText, searchTerm } from '../../../src/model/calls/search-text.js';

const built = (text, structuredContent) =>
  buildCall(
    { id: 'a', server: 's', toolName: 'get_order', input: '{"order":"ORD-1"}', startedAt: 0 },
    { status: 'completed', result: { content: [{ type: 'text', text }], structuredContent } },
  );

test('a search finds what the row shows, and none of the envelope', () => {
  const { call, body } = built('{"city":"M\\u00fcnchen"}', { total: 7 });
  const finds = (typed) => searchableText(call, body).includes(searchTerm(typed));
  for (const typed of ['"order": "ORD-1"', 'München', 'M\\u00fcnchen', 'ord-1 ', 'get_order', '"total": 7'])
    assert.ok(finds(typed), typed);
  for (const typed of ['content', 'type', 'text', 'structured']) assert.ok(!finds(typed), typed);
});

test('a size is in bytes, and structured content counts unless the text repeats it', () => {
  assert.equal(built('日本').call.size - built('ab').call.size, 4);
  const data = { words: 'one two three four' };
  assert.ok(built('Done', data).call.tokens > built('Done').call.tokens);
  assert.equal(built(JSON.stringify(data), data).call.tokens, built(JSON.stringify(data)).call.tokens);
});
