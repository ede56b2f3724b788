import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.ts';
import { recordText } from '../../../src/model/records/record-text.ts';
import { buildRecord } from '../../../src/model/records/record.ts';

function copied(end, resultText) {
  const start = { id: 'a', server: 's', toolName: 'sum', input: '{}', startedAt: 0 };
  const call = buildCall(start, {
    status: 'completed',
    result: resultText && JSON.parse(resultText),
    resultText,
    ...end,
  });
  return recordText(buildRecord(call, call, undefined, 0), '').replace('Tool: sum\n\nInput:\n{}\n\n', '');
}

test('Copy gives the text, other structured content and other fields, as they were spelled', () => {
  const result = (text) =>
    `{"content":[{"type":"text","text":"${text}"}],"structuredContent":{"n":1.0},"_meta":{"s":0.50}}`;
  const others = 'Other fields:\n{"_meta":{"s":0.50}}';
  assert.equal(copied({}, result('One')), `Output:\nOne\n\nStructured content:\n{"n":1.0}\n\n${others}`);
  assert.equal(copied({}, result('{\\"n\\": 1.0}')), `Output:\n{"n": 1.0}\n\n${others}`);
  assert.equal(copied({}, '{"structuredContent":{"2":1.0,"1":0}}'), 'Output:\n{"2":1.0,"1":0}');
});

test('Copy gives a failure beside its output, with its code, data and logs', () => {
  const invalid = { status: 'failed', failure: 'invalid-output', error: { message: 'Bad shape' } };
  assert.match(copied(invalid, '{"content":[{"type":"text","text":"Hi"}]}'), /:\nHi\n\nError:\nBad shape$/);
  const error = { code: -32603, message: 'Broke', data: { at: 1 } };
  assert.match(
    copied({ status: 'failed', failure: 'protocol-error', error, logs: 'Stack' }),
    /JSON-RPC error -32603:\nBroke\n\nError data:\n\{"at":1\}\n\nServer logs:\nStack$/,
  );
});
