import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { definitionOf } from '../../../src/model/definitions/stored-definition.ts';
import { redactor } from '../../../src/model/secrets/redactor.ts';

test('a definition is stored under its SHA-256, with configured secrets hidden', () => {
  const tool = { name: 'query', description: 'Uses "12345678", é', inputSchema: { maximum: 12345678 } };
  const { hash, text } = definitionOf(tool, redactor({ secrets: ['12345678'] }));
  assert.deepEqual(JSON.parse(text), { ...tool, description: 'Uses "[hidden]", é' });
  assert.equal(hash, createHash('sha256').update(text).digest('hex').slice(0, 32));
});
