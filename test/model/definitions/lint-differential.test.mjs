// What `check` passes, both SDKs list and compile.
import { specTypeSchemas } from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator as Validator2 } from '@modelcontextprotocol/client/validators/ajv';
import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator as Validator1 } from '@modelcontextprotocol/sdk/validation/ajv';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lintTools } from '../../../src/model/definitions/lint.ts';

const ODD = [
  null,
  true,
  false,
  0,
  -1,
  2.5,
  '',
  'x',
  'string',
  '(',
  '\\_',
  '#',
  '#/$defs/no',
  'a.json',
  [],
  ['x'],
  [{}],
  [1],
  {},
  { a: 1 },
  { type: 'string' },
];
const KEYWORDS =
  `type enum const required items prefixItems properties patternProperties additionalProperties propertyNames
  minimum exclusiveMinimum multipleOf minLength maxItems uniqueItems pattern format nullable id $ref $schema $defs allOf anyOf
  oneOf not if contains dependentRequired unevaluatedProperties default title examples`.split(/\s+/);
const FIELDS = `title description icons _meta annotations execution inputSchema outputSchema annotations.title
  annotations.readOnlyHint execution.taskSupport icons.0 icons.0.src icons.0.theme icons.0.sizes`.split(/\s+/);
const PLACES = ['inputSchema', 'outputSchema', 'outputSchema.properties.a', 'outputSchema.properties.b.items'];

const schema = () => ({ type: 'object', properties: { a: { type: 'string' }, b: { type: 'array', items: {} } } });

function toolWith(edits) {
  const tool = {
    name: 'get',
    annotations: {},
    execution: {},
    icons: [{ src: 'data:,' }],
    inputSchema: schema(),
    outputSchema: schema(),
  };
  for (const [path, value] of edits) {
    const keys = path.split('.');
    const holder = keys.slice(0, -1).reduce((inner, key) => inner?.[key], tool);
    if (typeof holder === 'object' && holder && !Number.isNaN(Array.isArray(holder) ? Number(keys.at(-1)) : 0))
      holder[keys.at(-1)] = structuredClone(value);
  }
  return tool;
}

function refusalOf(tool, validators) {
  if (!ToolSchema.safeParse(tool).success) return 'SDK 1 does not list it';
  if (specTypeSchemas.Tool['~standard'].validate(tool).issues) return 'SDK 2 does not list it';
  try {
    for (const validator of validators) validator.getValidator(tool.outputSchema);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

test('a definition with no error is listed and compiled by both SDKs', (t) => {
  // They warn of each format that they do not know.
  t.mock.method(console, 'warn', () => {});
  const validators = [new Validator1(), new Validator2()];
  const inSchema = fc.tuple(fc.constantFrom(...PLACES), fc.constantFrom(...KEYWORDS)).map((parts) => parts.join('.'));
  const edit = fc.tuple(fc.oneof(fc.constantFrom(...FIELDS), inSchema, inSchema, inSchema), fc.constantFrom(...ODD));
  const counts = { passed: 0, refused: 0 };
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
      const tool = toolWith(edits);
      const passes = lintTools([tool], '2025-11-25').every(({ level }) => level !== 'error');
      counts[passes ? 'passed' : 'refused']++;
      if (passes) assert.equal(refusalOf(tool, validators), undefined);
    }),
    { seed: 1, numRuns: 6000 },
  );
  assert.ok(counts.passed > 500 && counts.refused > 500, JSON.stringify(counts));
});
