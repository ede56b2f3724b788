import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readUriTemplate } from '../../../src/transport/features/uri-template.ts';

for (const [template, values, uri] of [
  ['db://x{/schema,table}', { schema: 'a b', table: 't' }, 'db://x/a%20b/t'],
  ['db://x{/schema,table}', { schema: '', table: 't' }, 'db://x/t'],
  ['f://x{/path*}', { path: '["a","b c"]' }, 'f://x/a/b%20c'],
  ['f://x{/path*}', { path: 'a' }, 'f://x/a'],
  ['f://x{;v}', { v: '1' }, 'f://x;v=1'],
  ['f://x/{id:2}', { id: 'abcd' }, 'f://x/ab'],
  ['f:///{+path}{#part}', { path: 'a/München', part: 'b/c' }, 'f:///a/M%C3%BCnchen#b/c'],
  ['f://x{.kind}{?q,page}{&more*}', { kind: 'md', q: 'a&b', page: '', more: '{"k":"v"}' }, 'f://x.md?q=a%26b&k=v'],
  ['f://x/{id}', { id: '[1]' }, 'f://x/%5B1%5D'],
  ['f://x/{ user-id }{?constructor}', { 'user-id': '7' }, 'f://x/7'],
]) {
  test(`${template} with ${JSON.stringify(values)}`, () => assert.equal(readUriTemplate(template).expand(values), uri));
}

test('a variable is named without its operator and modifier', () =>
  assert.deepEqual(readUriTemplate('x{/a,b*}{;c}{d:2}').variableNames, ['a', 'b', 'c', 'd']));

test('a malformed template is refused', () => {
  for (const template of ['x/{id', 'x/{}', 'x/{id:0}', 'x/{a{b}}'])
    assert.throws(() => readUriTemplate(template), /template/);
});
