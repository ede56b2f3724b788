import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkFilter } from '../../../src/model/calls/call-filter.js';

test('equal filters give equal JSON, without their empty parts', () => {
  const at = '2026-01-05T10:00:00.000Z';
  const expected = JSON.stringify({ tool: 'sum', status: 'failed', from: at });
  for (const from of [at, '2026-01-05T11:00:00+01:00', new Date(at), Date.parse(at)]) {
    const given = { from, search: '', status: 'failed', session: null, tool: 'sum', to: undefined };
    assert.equal(JSON.stringify(checkFilter(given)), expected);
  }
  assert.deepEqual([checkFilter(null), checkFilter(undefined)], [{}, {}]);
});

test('a faulty filter is refused, and the part is named', () => {
  for (const [given, message] of [
    ['failed', /^filter must be an object/],
    [{ toolName: 'sum' }, /no "toolName". Its parts are session, server, tool,/],
    [{ status: 'error' }, /^filter.status must be one of "queued"/],
    [{ rating: 'flagged' }, /^filter.rating must be one of/],
    [{ tool: ['a'] }, /^filter.tool must be a string/],
    [{ from: '01/02/2026' }, /^filter.from must be an ISO time/],
    [{ to: new Date(NaN) }, /^filter.to must be an ISO time/],
  ]) {
    assert.throws(() => checkFilter(given), { name: 'TypeError', message });
  }
});
