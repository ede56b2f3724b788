import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fieldsOf, MAX_FIELDS } from '../../../src/model/definitions/parameter-tree.ts';

const lines = (schema) =>
  fieldsOf(schema).map(
    ({ depth, name, type, required, limits }) =>
      `${'  '.repeat(depth)}${name}${required ? '' : '?'} ${[type, ...limits].join(', ')}`,
  );

test('fields are listed through arrays, unions and references, with defaults and limits', () => {
  const schema = {
    required: ['root'],
    properties: {
      root: { $ref: '#/$defs/Node' },
      tags: { type: 'array', maxItems: 3, items: { type: 'string', minLength: 1 } },
      page: { anyOf: [{ type: 'integer', minimum: 0 }, { type: 'null' }], default: null },
    },
    $defs: {
      Node: {
        required: ['id'],
        properties: { id: { type: 'string' }, kids: { type: 'array', items: { $ref: '#/$defs/Node' } } },
      },
    },
  };
  assert.deepEqual(lines(schema), [
    'root Node',
    '  id string',
    '  kids? Node[], recursive',
    'tags? string[], maxItems: 3, each minLength: 1',
    'page? integer | null, default: null, minimum: 0',
  ]);
});

test('definitions that multiply are cut short, and a malformed schema has no fields', () => {
  const level = (n) => ({ properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } });
  assert.equal(fieldsOf({ ...level(0), $defs: Array.from({ length: 60 }, (_, n) => level(n)) }).length, MAX_FIELDS + 1);
  for (const schema of [undefined, true, [], { properties: 3 }, { $ref: '#' }]) assert.deepEqual(lines(schema), []);
});
