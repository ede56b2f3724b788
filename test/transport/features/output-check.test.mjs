import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson } from '../../../src/util/json/json.ts';
import { allSchemaProblems, schemaProblems } from '../../../src/model/schema/validation.ts';
import { testInVm } from '../../../src/node/saved-tests/match-in-vm.ts';
import { checkOutput } from '../../../src/transport/features/output-check.ts';
import { connect } from '../../support/connection.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';

const NEARLY = `${'a'.repeat(60)}!`;
const check = (outputSchema, structuredContent) =>
  checkOutput(
    { status: 'completed', result: { content: [], structuredContent } },
    { name: 'tool', outputSchema },
    testInVm,
  );

test('an ordinary pattern is checked at once, beside a format', () => {
  const schema = { properties: { code: { type: 'string', pattern: '^[A-Z]+\\_\\d+$', format: 'date' } } };
  assert.deepEqual(
    schemaProblems(schema, { code: 'x' })
      .map(({ message }) => message)
      .sort(),
    ['String does not match format "date".', 'String does not match the pattern /^[A-Z]+\\_\\d+$/.'],
  );
  assert.deepEqual(schemaProblems({ pattern: '^[A-Z]+\\_\\d+$' }, 'AB_1'), []);
});

for (const pattern of ['^(a+)+$', '^(a|a)*$', `^${'a*'.repeat(20)}$`, '^(?=a)(a+)+$']) {
  test(`the pattern ${pattern.slice(0, 20)} gets a true answer, or is stopped and blamed`, async () => {
    assert.deepEqual(schemaProblems({ pattern }, NEARLY), []);
    assert.match(
      (await check({ pattern }, NEARLY)).error.message,
      /outputSchema cannot be used.*patterns ran for over/,
    );
    assert.match((await check({ pattern }, 'aa!')).error.message, /does not match the pattern/);
    assert.equal((await check({ pattern }, 'a'.repeat(60))).status, 'completed');
  });
}

test('patternProperties keep their meaning, and do not hang', async () => {
  const patternProperties = { '^(a+)+$': { type: 'number' }, '^x\\.': { type: 'string' } };
  const problems = (value) => allSchemaProblems({ patternProperties, additionalProperties: false }, value, testInVm);
  assert.deepEqual(await problems({ aa: 1, 'x.[(y': 'text' }), []);
  assert.deepEqual(new Set((await problems({ aa: 'text' })).map(({ pointer }) => pointer)).has('/aa'), true);
  assert.match((await problems({ 'aa!': 1 }))[0].message, /additional properties/);
  await assert.rejects(problems({ [NEARLY]: 1 }), /patterns ran for over/);
});

test("a schema that loops, explodes or points elsewhere is the server's fault", async () => {
  const twice = (level) => ({ allOf: [1, 2].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
  const $defs = { ...Array.from({ length: 50 }, (_item, level) => twice(level)), 50: {} };
  for (const schema of [{ $ref: '#' }, { $ref: '#/$defs/0', $defs }, { $ref: 'other.json' }, { pattern: '(' }]) {
    assert.match((await check(schema, 'text')).error.message, /^The server's outputSchema cannot be used/);
  }
});

test('a large output and a big integer are checked like any other', async () => {
  const rows = Array.from({ length: 50_000 }, (_item, id) => ({ id, code: `A${id}` }));
  const items = { properties: { id: { type: 'integer' }, code: { pattern: '^A\\d+$' } } };
  assert.equal((await check({ items }, [...rows, parseJson('{"id":9007199254740993}')])).status, 'completed');
});

test('a tool with a faulty x-mcp-header is not called over HTTP', async (t) => {
  const { connection, traffic } = await connect(t, { url: (await serveRaw(t, { revision: '2026-07-28' })).url });
  const inputSchema = { properties: { zone: { type: 'string', 'x-mcp-header': 'Time Zone' } } };
  const { error } = await connection.callTool({ name: 'mirror', inputSchema }, { zone: 'UTC' });
  assert.match(error.message, /^Nothing was sent.*"Time Zone" is not a header name/);
  assert.ok(traffic.every(({ message }) => message?.method !== 'tools/call'));
});
