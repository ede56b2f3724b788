import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dataOf } from '../../../src/model/calls/data.ts';
import { selectPath, selectText } from '../../../src/model/calls/select.ts';
import { locate } from '../../../src/util/json/locate.ts';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';

const runInVm = async (_task, ...args) => locate(...args);
const select = async (json, path) => stringifyJson(await selectPath(parseJson(json), path, runInVm));
const blocks = (text) => [{ type: 'text', text }];

test("a result's data is its structured content, else its text as JSON", () => {
  assert.deepEqual(dataOf({ output: blocks('{"a":1}'), structuredContent: { b: 2 } }), { b: 2 });
  assert.deepEqual(dataOf({ output: blocks(' [1]\n') }), [1]);
  assert.equal(dataOf({ output: blocks('42') }), 42);
  assert.equal(dataOf({ output: blocks('[1] and more') }), undefined);
  assert.equal(dataOf({ output: [], error: { message: '404' } }), undefined);
});

test('a path gives its value, or a list if it can match several', async () => {
  const json = `{"a":[{"x":1,"y":1,"z":0,"s":"opened","l":[1]},{"x":1,"y":1,"z":1,"s":"open","l":[2]}],"it's":null}`;
  for (const [path, expected] of [
    ['$.a[0].l', '[1]'],
    ['$.a[-1].z', '1'],
    [`$["it's"]`, 'null'],
    ['$.a[0:1].z', '[0]'],
    ['$.a[::-1].z', '[1,0]'],
    ['$.a[*].z', '[0,1]'],
    ['$..s', '["opened","open"]'],
    ['$.a[?@.x==1 && @.y==1 && @.z==1].s', '["open"]'],
    ['$.a[?@.l[0]==2].s', '["open"]'],
    ["$.a[?match(@.s,'open|shut')].s", '["open"]'],
  ]) {
    assert.equal(await select(json, path), expected, path);
  }
  assert.equal((await selectPath(Array(200_000).fill(0), '$[*]', runInVm)).length, 200_000);
});

test('big integers keep their digits, also in a filter', async () => {
  const json = '[{"id":9007199254740992},{"id":9007199254740993},{"id":"9007199254740993"},{"id":-9007199254740993}]';
  assert.equal(await select(json, '$[1].id'), '9007199254740993');
  assert.equal(await select(json, '$[?@.id==9007199254740993].id'), '[9007199254740993]');
  assert.equal(await select(json, '$[?@.id<9007199254740993].id'), '[9007199254740992,-9007199254740993]');
  assert.equal(await select(json, "$[?@.id=='9007199254740993'].id"), '["9007199254740993"]');
  await assert.rejects(select(json, '$[1].id.digits'), /matches nothing/);
});

test('a bad path, and one that matches nothing, say why', async () => {
  await assert.rejects(select('{}', 'a.b'), /a\.b is not a JSONPath.*must start with \$/);
  await assert.rejects(select('{}', '$.a['), /is not a JSONPath/);
  await assert.rejects(select('[1]', '$[?!lenght(@)]'), /no such function 'lenght'/);
  await assert.rejects(select('{"a":[{"id":1}]}', '$.a[0].ID'), /nothing\. As for \$\.a\[0\], its keys are: id$/);
  await assert.rejects(select('{"a":[]}', '$.a[*]'), /As for \$\.a, its length is 0$/);
  await assert.rejects(select('{"a":[]}', '$.a.length'), /matches nothing/);
  await assert.rejects(selectPath(undefined, '$.a', runInVm), /its text is not JSON/);
});

test('a path reaches into a string that holds JSON, and the string itself can still be selected', async () => {
  const structuredContent = { result: '{"total": 2.0, "rows": [{"n": 1}, {"n": 5}]}' };
  const selected = (path) => selectText({ output: [], structuredContent }, path, locate);
  assert.deepEqual(['$.result.total', '$.result.rows[?@.n>1].n'].map(selected), ['2.0', '[5]']);
  assert.equal(selected('$.result'), JSON.stringify(structuredContent.result));
  assert.throws(() => selected('$.result.sum'), /matches nothing\. As for \$\.result, its keys are: total, rows/);
  assert.equal(await selectPath(structuredContent, '$.result.total'), 2);
});
