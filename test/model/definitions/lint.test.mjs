import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lintTools } from '../../../src/model/definitions/lint.ts';

const taking = (a, more) => ({ inputSchema: { type: 'object', properties: { a }, ...more } });
const giving = (a, more) => ({ outputSchema: taking(a, more).inputSchema });
const GOOD = { name: 'get', description: 'Gets.', annotations: { readOnlyHint: true }, ...taking({ type: 'string' }) };

test('a sound tool has no finding, whatever its examples and parameters are called', () => {
  const properties = { type: { type: 'string' }, required: { $ref: '#/properties/a/properties/type' } };
  const odd = taking({ type: 'object', properties, default: { type: 'nonsense' } });
  assert.deepEqual(lintTools([GOOD, { ...GOOD, ...odd, name: 'odd' }]), []);
});

test('each fault gives one finding of its level, with a way to mend it', () => {
  for (const [level, fault, message] of [
    ['warning', { name: 'repo/list' }, /specification advises against/],
    ['error', { inputSchema: undefined }, /inputSchema must be an object, but it is missing/],
    ['error', { inputSchema: { type: 'string' } }, /inputSchema.type must be "object"/],
    ['error', { icons: null }, /icons must be an array.*SDKs' clients reject/],
    ['error', { _meta: null }, /_meta must be an object/],
    ['error', { annotations: { readOnlyHint: true, title: null } }, /annotations.title must be a string/],
    ['error', { execution: { taskSupport: 'always' } }, /taskSupport must be/],
    ['error', { _meta: { ui: { resourceUri: 'https://example.invalid/app' } } }, /MCP Apps specification/],
    ['error', giving({ type: 'string', pattern: '^[\\w-.]+$' }), /"u" flag.*both TypeScript SDKs/],
    ['error', giving({ nullable: true }), /"nullable" and no "type"/],
    ['error', giving({ id: 'a' }), /keyword "id"/],
    ['error', giving({ $ref: 'other.json' }), /points outside/],
    ['error', giving({}, { $schema: 'http://json-schema.org/draft-04/schema#' }), /SDK 2 refuses/],
    ['error', taking({ type: 'number', exclusiveMinimum: true }), /must be a number.*VS Code and Anthropic/],
    ['error', taking({ type: 'array', prefixItems: [{ type: 'string' }] }), /no "items".*VS Code and OpenAI/],
    ['error', taking({ type: ['string', 'null'], 'x-mcp-header': 'A' }), /type string or null/],
    ['error', taking({ enum: ['a'], 'x-mcp-header': 'A' }), /no "type"/],
    ['warning', { inputSchema: { type: 'object', properties: { 'a[]': { type: 'string' } } } }, /Anthropic's API/],
    ['error', { outputSchema: { type: 'array' } }, /outputSchema/],
    ['error', { annotations: { readOnlyHint: 'yes' } }, /readOnlyHint must be true or false, but it is "yes"/],
    ['error', taking({ type: 'int' }), /inputSchema\.properties\.a\.type must be .* "int"/],
    ['error', taking({ type: 'array' }), /no "items"/],
    ['error', taking({ type: 'string', required: true }), /required must be an array, but it is true/],
    ['error', taking({ type: 'string', pattern: '(' }), /pattern/],
    ['error', taking({ $ref: '#/$defs/100%' }), /not there/],
    ['warning', { description: ' ' }, /no description/],
    ['warning', { description: 'x'.repeat(5000) }, /5,000 characters/],
    ['warning', { annotations: undefined }, /no hints/],
    ['warning', taking({ description: 'Anything' }), /"a" has no type/],
    ['warning', taking({ type: 'string' }, { required: ['b'] }), /"b" is required/],
  ]) {
    const findings = lintTools([{ ...GOOD, ...fault }], '2025-11-25');
    assert.deepEqual(
      findings.map((finding) => [finding.level, Boolean(finding.fix)]),
      [[level, true]],
      `${message}`,
    );
    assert.match(findings[0].message, message);
  }
  assert.match(lintTools([GOOD, GOOD])[0].message, /Another tool/);
  assert.deepEqual(lintTools([{ ...GOOD, outputSchema: { type: 'array' } }], '2026-07-28'), []);
});
