import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parseRecordsFile, queryRecords } from '../../../src/records.ts';

const fixture = (name) => readFileSync(`test/fixtures/formats/${name}`, 'utf8');
const MINIMAL = fixture('records-v1-minimal.json');
const [BASE] = JSON.parse(MINIMAL).records.sum;

function fileOf(...records) {
  const groups = {};
  for (const record of records) (groups[record.toolName ?? 'sum'] ??= []).push({ ...BASE, ...record });
  return JSON.stringify({ version: 1, records: groups }, null, 2);
}
const only = (record, query) => queryRecords(fileOf(record), query).records[0];
const idsOf = (text, query) => queryRecords(text, query).records.map(({ id }) => id);

test('the smallest file loads', () => {
  const { output, ...rest } = BASE;
  assert.deepEqual(queryRecords(MINIMAL), {
    totalRecords: 1,
    records: [{ ...rest, output: '41', server: '', status: 'completed' }],
  });
});

const MIXED = fileOf(
  { id: 'good', rating: 'good', priority: 0, createdAt: '2025-01-01T00:00:00Z' },
  { id: 'second', priority: 5 },
  { id: 'first', priority: 2 },
  { id: 'older-first', toolName: 'other', createdAt: '2026-01-01T00:00:00Z' },
  { id: 'unrated', rating: null },
);

test('flagged records come first, by priority and then by age', () => {
  assert.deepEqual(idsOf(MIXED), ['older-first', 'first', 'second']);
  assert.deepEqual(idsOf(MIXED, { rating: 'good' }), ['good']);
  const { records } = queryRecords(MIXED, { rating: 'all' });
  assert.deepEqual(
    records.map(({ priority }) => priority),
    [1, 1, 2, 0],
  );
});

test('the total counts matches before the limit', () => {
  const { totalRecords, records } = queryRecords(MIXED, { toolName: 'sum', limit: 1 });
  assert.deepEqual([totalRecords, records.length], [2, 1]);
  const many = fileOf(...Array.from({ length: 25 }, (_, index) => ({ id: `r${index}` })));
  assert.equal(idsOf(many).length, 20);
  assert.deepEqual(idsOf(MIXED, { toolName: '__proto__' }), []);
});

test('long bodies are cut and say so, and summaries are short', () => {
  const long = { output: [{ type: 'text', text: 'x'.repeat(200_000) }] };
  assert.match(only(long).output, /^x{8000}\n\[truncated: the first 8000 of 200000 characters/);
  assert.equal(only(long).truncated, true);
  assert.equal(only(long, { includeBody: false }).output.length, 120);
});

test('binary blocks are described, not dumped', () => {
  const data = 'QUJD'.repeat(1000);
  const output = [
    { type: 'image', mimeType: 'image/png', data },
    { type: 'resource', resource: { uri: 'file:///a.zip', mimeType: 'application/zip', blob: data } },
    { type: 'video', data },
  ];
  assert.equal(
    only({ output }).output,
    '[image: image/png, 3.0 kB]\n[resource: file:///a.zip, application/zip, 3.0 kB]\n[unknown block: {"type":"video","data":"…"}]',
  );
});

test('structured content and failure detail reach the agent', () => {
  assert.equal(only({ output: [], structuredContent: { total: 4 } }).output, '{"total":4}');
  assert.equal(only({ structuredContent: { total: 4 } }).structuredContent, '{"total":4}');
  const error = { code: -32602, message: 'No such tool', data: { hint: 1 } };
  const failed = only({ output: [], isError: true, status: 'failed', failure: 'protocol-error', error });
  assert.deepEqual([failed.output, failed.failure, failed.error], ['No such tool', 'protocol-error', error]);
});

test('with no file it says how to make records', () => {
  const { totalRecords, records, note } = queryRecords(undefined);
  assert.deepEqual([totalRecords, records], [0, []]);
  assert.match(note, /does not exist.*mcp-inspector-elements open/);
});

for (const [fault, text, message] of [
  ['truncation', MINIMAL.slice(0, 60), /inspector-records\.json: .*line 3/],
  ['conflict markers', MINIMAL.replace('"rating"', '\n<<<<<<< HEAD\n"rating"'), /git conflict markers \(line 7/],
  ['a newer version', MINIMAL.replace('1', '2'), /version 2, from a newer/],
  [
    'a wrong rating',
    fileOf({ rating: 'meh' }),
    /records\.sum\[0\]\.rating must be one of "good", "bad", but it is "meh"/,
  ],
  ['an ambiguous date', fileOf({ createdAt: '01/02/2026' }), /records\.sum\[0\]\.createdAt must be an ISO time/],
  [
    'a misfiled record',
    MINIMAL.replace('"sum", ', '"Sum", '),
    /toolName is "Sum", but the record is listed under "sum"/,
  ],
  ['a repeated id', fileOf({}, {}), /records\.sum\[1\] repeats the id "r1"/],
]) {
  test(`a file with ${fault} gives an error that names the place`, () =>
    assert.throws(() => parseRecordsFile(text), message));
}

test('a wrong query is refused', () => {
  assert.throws(() => queryRecords(MINIMAL, { limit: -1 }), /limit must be a whole number/);
  assert.throws(() => queryRecords(MINIMAL, { rating: 'worst' }), /rating must be one of/);
  assert.throws(() => queryRecords(MINIMAL, { tool: 'sum' }), /Unknown option "tool"/);
});
