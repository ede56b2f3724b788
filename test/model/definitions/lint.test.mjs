import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lintTools } from '../../../src/model/definitions/lint.ts';

const taking = (a, more) => ({ inputSchema: { type: 'object', properties: { a }, ...more } });
const GOOD = { name: 'get', description: 'Gets.', annotations: { readOnlyHint: true }, ...taking({ type: 'string' }) };

test('a sound tool has no finding, whatever its examples and parameters are called', () => {
  const properties = { type: { type: 'string' }, required: { $ref: '#/properties/a/properties/type' } };
  const odd = taking({ type: 'object', properties, default: { type: 'nonsense' } });
  assert.deepEqual(lintTools([GOOD, { ...GOOD, ...odd, name: 'odd' }]), []);
});

test('each fault gives one finding of its level, with a way to mend it', () => {
  for (const [level, fault, message] of [
    ['error', { name: 'get it' }, /name/],
    ['error', { inputSchema: undefined }, /no inputSchema/],
    ['error', { inputSchema: { type: 'string' } }, /"type": "object"/],
    ['error', { outputSchema: { type: 'array' } }, /outputSchema/],
    ['error', { annotations: { readOnlyHint: 'yes' } }, /readOnlyHint is "yes"/],
    ['error', taking({ type: 'int' }), /inputSchema\.properties\.a\.type is "int"/],
    ['error', taking({ type: 'array' }), /no "items"/],
    ['error', taking({ type: 'string', required: true }), /required is true/],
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
