import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.ts';
import { outcomeOfReply } from '../../../src/model/calls/outcome.ts';
import { buildRecord, callsOf } from '../../../src/model/records/record.ts';
import { serializeRecordsFile } from '../../../src/project/records-file/document.ts';
import { emptyRecordsFile, parseRecordsFile } from '../../../src/project/records-file/format.ts';
import { formatEntry, parseEntry } from '../../../src/project/traffic/format.ts';
import { parseJson } from '../../../src/util/json/json.ts';

const START = { id: 'a', server: 's', toolName: 't', input: '{}', startedAt: 1000 };
const endOf = (resultText) => ({ ...outcomeOfReply({ result: parseJson(resultText), resultText }), logs: 'a\nb' });

function fileOf(first, latest) {
  const firstCall = buildCall(START, endOf(first));
  const rerun = latest && buildCall({ ...START, id: 'b', rerunOf: 'a', startedAt: 2000 }, endOf(latest));
  const record = { ...buildRecord(firstCall, rerun ?? firstCall, undefined, 0), rating: 'bad' };
  return serializeRecordsFile({ ...emptyRecordsFile(), records: [record] });
}
const bodiesIn = (file) => callsOf(parseRecordsFile(file).records[0]).map(({ body }) => body);

const RESULTS = [
  '{"content":[{"type":"text","text":"ONCE"}]}',
  '{"content":[],"structuredContent":{"n":1.0,"2024":"ONCE","2022":1e3,"a":1,"a":2,"id":9007199254740993}}',
  String.raw`{"structuredContent":{},"isError":false,"content":[{"text":"ONCE M\u00fcnchen \/","type":"text"}]}`,
  '{"_meta":{"took":0.50,"note":"ONCE"},"content":[],"isError":true,"__proto__":{"1":1.0}}',
  String.raw`{"content":[1.0],"c\u006fntent":[{"type":"text","text":"ONCE"}],"isError":0}`,
  '{"structuredContent":{"output":["ONCE"],"status":1.0}}',
  '{"content":{"n":1.0},"note":"ONCE","isError":false}',
  '["ONCE",1.0]',
];

for (const result of RESULTS) {
  test(`${result} is kept as it came, and written once`, () => {
    const file = fileOf(result, result);
    assert.equal(file.match(/ONCE/g).length, 2, 'once for each run');
    assert.deepEqual(
      bodiesIn(file).map((body) => [body.result, body.logs]),
      Array(2).fill([result, 'a\nb']),
    );
    assert.equal(serializeRecordsFile(parseRecordsFile(file)), file);
    assert.equal(bodiesIn(`\ufeff// A note\r\n${file.replaceAll('\n', '\r\n')}`)[0].result, result);

    const line = formatEntry({ type: 'call', call: START, end: endOf(result) });
    assert.equal(line.match(/ONCE/g).length, 1);
    assert.deepEqual(buildCall(START, parseEntry(line).end).body, buildCall(START, endOf(result)).body);
  });
}

test('an empty result stays empty, and the usual order needs no layout', () => {
  assert.equal(bodiesIn(fileOf('{}'))[0].result, '{}');
  assert.doesNotMatch(fileOf(RESULTS[1]), /resultLayout|resultText/);
});

test('a result that is edited in the file wins over its layout', () => {
  const file = JSON.parse(fileOf(RESULTS[2]));
  Object.assign(file.records.t[0], {
    output: [],
    structuredContent: undefined,
    status: 'failed',
    resultExtras: { x: 1 },
  });
  assert.equal(bodiesIn(JSON.stringify(file))[0].result, '{"isError":true,"content":[],"x":1}');
});
