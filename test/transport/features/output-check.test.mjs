import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson } from '../../../src/util/json/json.ts';
import { allSchemaProblems, schemaProblems } from '../../../src/model/schema/validation.ts';
import { judgeInVm, runInVm } from '../../../src/node/run-in-vm.ts';
import { checkOutput } from '../../../src/transport/features/output-check.ts';
import { lintTools } from '../../../src/model/definitions/lint.ts';
import { connect } from '../../support/connection.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';
import { judgeOutput } from '../../../src/model/schema/output-schema.ts';
import { CannotStopError } from '../../../src/util/stopping.ts';

const NEARLY = `${'a'.repeat(60)}!`;
const check = (outputSchema, structuredContent) =>
  checkOutput(
    { status: 'completed', result: { content: [], structuredContent } },
    { name: 'tool', outputSchema },
    judgeInVm,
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
  const problems = (value) => allSchemaProblems({ patternProperties, additionalProperties: false }, value, runInVm);
  assert.deepEqual(await problems({ aa: 1, 'x.[(y': 'text' }), []);
  assert.deepEqual(new Set((await problems({ aa: 'text' })).map(({ pointer }) => pointer)).has('/aa'), true);
  assert.match((await problems({ 'aa!': 1 }))[0].message, /additional properties/);
  await assert.rejects(problems({ [NEARLY]: 1 }), /patterns ran for over/);
});

test("a schema that loops, explodes or points elsewhere is the server's fault", async () => {
  const twice = (level) => ({ allOf: [1, 2].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
  const $defs = { ...Array.from({ length: 50 }, (_item, level) => twice(level)), 50: {} };
  for (const schema of [{ $ref: '#' }, { $ref: '#/$defs/0', $defs }, { pattern: '(' }]) {
    assert.match((await check(schema, 'text')).error.message, /^The server's outputSchema cannot be used/);
  }
});

test('a large output and a big integer are checked like any other', async () => {
  const rows = Array.from({ length: 50_000 }, (_item, id) => ({ id, code: `A${id}` }));
  const items = { properties: { id: { type: 'integer' }, code: { pattern: '^A\\d+$' } } };
  assert.equal((await check({ items }, [...rows, parseJson('{"id":9007199254740993}')])).status, 'completed');
});

test('only an answer that depends on a risky pattern is worked out elsewhere; with nowhere to go, the rest is checked', async () => {
  const properties = {
    mail: { pattern: '^[\\w.-]+@\\w+\\.\\w+$' },
    slug: { pattern: '^(a+)+$' },
    n: { type: 'number' },
  };
  const refuse = () => Promise.reject(new CannotStopError('No workers.'));
  const alone = (structuredContent) =>
    checkOutput(
      { status: 'completed', result: { structuredContent } },
      { outputSchema: { properties } },
      (schema, data) => judgeOutput(schema, data, refuse),
    );
  const long = 'x'.repeat(50_000);
  assert.deepEqual(Object.keys(await alone({ mail: 'a-b@c.de', long })), ['status', 'result']);
  assert.match((await alone({ mail: 'nobody', long })).error.message, /mail: String does not match the pattern/);
  const { status, warning } = await alone({ slug: NEARLY });
  assert.equal(status, 'completed');
  assert.match(warning, /^Part of the outputSchema was not checked/);
  assert.match(
    (await alone({ slug: NEARLY, n: 'one' })).error.message,
    /outputSchema\.\nstructuredContent\/n: [^\n]*$/,
  );
});

test('annotations are not schemas, though a $ref may point under any key', async () => {
  const user = { type: 'object', example: { id: 7 }, 'x-sample': { $id: 'same', pattern: '(' } };
  const properties = { a: user, b: user, example: { $ref: '#/components/schemas/Name' }, id: { type: 'integer' } };
  const schema = { properties, components: { schemas: { Name: { type: 'string', nullable: true, pattern: '^A' } } } };
  assert.equal((await check(schema, { a: {}, b: {}, example: null, id: 1 })).status, 'completed');
  const { error } = await check(schema, { example: 'B', id: 'one' });
  assert.match(error.message, /example: String does not match the pattern \/\^A\/.*\/id: /s);
});

test("a format fails only where the SDK's validator does, and is otherwise a warning", async () => {
  const texts = {
    'date-time': [
      '2026-01-01T10:00:00Z',
      '2026-01-01T10:00:00+0000',
      '2026-01-01 10:00:00Z',
      '2026-01-01T10:00:00',
      'soon',
    ],
    duration: ['PT1H5S', 'P1D', '1 h'],
    time: ['10:00:00', '10:00:00+01', '10:00:00Z'],
    email: ['a@b.de', 'a'],
    uuid: ['1'],
  };
  for (const [format, values] of Object.entries(texts)) {
    for (const value of values) {
      const schema = {
        type: 'object',
        properties: { 'a/b': { anyOf: [{ type: 'string', format }, { type: 'null' }] } },
      };
      const { valid } = new AjvJsonSchemaValidator().getValidator(schema)({ 'a/b': value });
      assert.equal((await check(schema, { 'a/b': value })).failure, valid ? undefined : 'invalid-output', value);
    }
  }
  assert.match((await check({ format: 'duration' }, 'PT1H5S')).warning, /SDKs accept it.*format "duration"/s);
  assert.equal((await check({ items: { format: 'duration' } }, ['PT1H5S', '1 h'])).failure, 'invalid-output');
});

test('a tool with a faulty x-mcp-header is not called over HTTP', async (t) => {
  const { connection, traffic } = await connect(t, { url: (await serveRaw(t, { revision: '2026-07-28' })).url });
  const inputSchema = { properties: { zone: { type: 'string', 'x-mcp-header': 'Time Zone' } } };
  const { error } = await connection.callTool({ name: 'mirror', inputSchema }, { zone: 'UTC' });
  assert.match(error.message, /^Nothing was sent.*"Time Zone" is not a header name/);
  assert.ok(traffic.every(({ message }) => message?.method !== 'tools/call'));
});

test('a mark that no chain of properties leads to is reported, but not one inside an example', () => {
  const marked = { type: 'string', 'x-mcp-header': 'Zone' };
  const faultOf = (zone) =>
    lintTools([{ name: 'find', inputSchema: { type: 'object', properties: { zone } } }]).find(({ message }) =>
      message.includes('x-mcp-header'),
    );
  for (const zone of [
    { anyOf: [marked] },
    { items: marked },
    { items: { properties: { marked } } },
    { $defs: { marked } },
  ]) {
    assert.ok(faultOf(zone).message.includes(`inside "${Object.keys(zone)[0]}"`));
  }
  for (const zone of [marked, { properties: { items: marked } }, { examples: [marked] }])
    assert.equal(faultOf(zone), undefined);
});

test('what makes the SDKs throw fails the call, and names them', async () => {
  const price = { properties: { price: { type: 'number', multipleOf: 0.01 } } };
  assert.match(
    (await check(price, { price: 19.99 })).error.message,
    /price: The clients of both TypeScript SDKs refuse 19.99/,
  );
  assert.equal((await check(price, { price: 20 })).status, 'completed');
  assert.match((await check({ pattern: '^[\\w-.]+$' }, 'a')).error.message, /both TypeScript SDKs refuse it/);
});
