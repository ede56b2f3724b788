import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.ts';
import { readImportedCall, toImportedCall } from '../../../src/model/calls/imported-call.ts';
import { outcomeOfReply } from '../../../src/model/calls/outcome.ts';
import { buildRecord, callsOf } from '../../../src/model/records/record.ts';
import { serializeRecordsFile } from '../../../src/project/records-file/document.ts';
import { emptyRecordsFile, parseRecordsFile } from '../../../src/project/records-file/format.ts';
import { formatEntry, parseEntry } from '../../../src/project/traffic/format.ts';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { JsonText } from '../../../src/util/json/text.ts';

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
    assert.equal(file.match(/ONCE/g).length, 2, 'once for each call');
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

const DEEP = `${'['.repeat(505)}1.0${']'.repeat(505)}`;
for (const [data, roots] of [
  ['{"2024":1.0,"2022":1e3,"a":1,"a":2}', ['file:///a']],
  ['0.50', null],
  [DEEP, []],
]) {
  test(`an error's data ${data.slice(0, 40)} and the roots ${JSON.stringify(roots)} survive every file`, () => {
    const text = `{"code":-32000,"message":"No","data":${data}}`;
    const end = { ...outcomeOfReply({ error: parseJson(text), errorSource: new JsonText(text) }), replies: { roots } };
    const made = buildCall(START, end);
    assert.equal(made.body.error, text);
    const record = { ...buildRecord(made, made, undefined, 0), rating: 'bad' };
    const file = serializeRecordsFile({ ...emptyRecordsFile(), records: [record] });
    assert.doesNotMatch(file, /dataText/);
    assert.deepEqual(bodiesIn(file), [made.body]);
    assert.deepEqual(buildCall(START, parseEntry(formatEntry({ type: 'call', call: START, end })).end).body, made.body);
    const exported = stringifyJson(toImportedCall(made));
    assert.equal(
      buildCall(START, readImportedCall(parseJson(exported), '', new JsonText(exported)).end).body.error,
      text,
    );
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
