// Why clients cannot use a schema. docs/command-line.md gives the sources, and a seeded test holds this against both SDKs.
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { oneLine } from '../../util/format.js';
import { isNumber } from '../saved-tests/like/fit.js';
import { anObject, aString, listOf, must, oneOf, type Rule } from '../schema/rules.js';
import { followPointer, isPointer, subschemas } from './subschemas.js';

export type Refusal = [what: string, fix: string];

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const DIALECTS = /^https?:\/\/json-schema\.org\/(draft\/20(20-12|19-09)|draft-0[67])\/schema#?$/;

const isSchema = (value: unknown): boolean => isObject(value) || typeof value === 'boolean';
const aSchema = must('a schema', isSchema);
const filled =
  (rule: Rule): Rule =>
  (value, path) =>
    listOf(rule)(value, path) ?? must('a list that is not empty', (it) => (it as []).length > 0)(value, path);
const mapOf =
  (rule: Rule): Rule =>
  (value, path) =>
    anObject(value, path) ??
    Object.entries(value as JsonObject)
      .map(([key, item]) => rule(item, `${path}.${key}`))
      .find(Boolean);
const each = (keywords: string, rule: Rule): [string, Rule][] => keywords.split(' ').map((keyword) => [keyword, rule]);

const KEYWORDS = new Map<string, Rule>([
  ['type', (value, path) => (Array.isArray(value) ? filled(oneOf(...TYPES)) : oneOf(...TYPES))(value, path)],
  ['required', listOf(aString)],
  ['enum', filled(() => undefined)],
  ['items', (value, path) => (Array.isArray(value) ? listOf(aSchema) : aSchema)(value, path)],
  ['dependentRequired', mapOf(listOf(aString))],
  ['multipleOf', must('a number above 0', (value) => isNumber(value) && Number(value) > 0)],
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', must('a number', isNumber)),
  ...each(
    'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
    must('a whole number from 0 up', (value) => isNumber(value) && /^\d+(e\+\d+)?$/.test(String(value))),
  ),
  ...each('uniqueItems nullable', oneOf(true, false)),
  ...each('pattern format $ref $schema $id', aString),
  ...each('allOf anyOf oneOf prefixItems', filled(aSchema)),
  ...each('properties patternProperties dependentSchemas $defs definitions', mapOf(aSchema)),
  ...each(
    'additionalProperties additionalItems unevaluatedProperties unevaluatedItems propertyNames contains not if then else',
    aSchema,
  ),
]);

const shown = (value: unknown): string => oneLine(stringifyJson(value), 60);

function compiles(pattern: string, flags: string): boolean {
  try {
    return Boolean(RegExp(pattern, flags));
  } catch {
    return false;
  }
}

const patternsOf = ({ pattern, patternProperties }: JsonObject): string[] => [
  ...(typeof pattern === 'string' ? [pattern] : []),
  ...Object.keys(isObject(patternProperties) ? patternProperties : {}),
];

/** What JSON Schema itself forbids. */
export function* schemaFaults(root: unknown, key: string): Generator<Refusal> {
  for (const [schema, path] of subschemas(root, key)) {
    for (const [keyword, value] of Object.entries(schema)) {
      const fault = KEYWORDS.get(keyword)?.(value, `${path}.${keyword}`);
      const isOldBound = keyword.startsWith('exclusiveM') && typeof value === 'boolean';
      if (fault) yield [fault, isOldBound ? 'Give the bound itself.' : 'Correct it, or leave it out.'];
    }
    for (const pattern of patternsOf(schema).filter((it) => !compiles(it, 'u') && !compiles(it, '')))
      yield [
        `${path} has the pattern ${shown(pattern)}, which is no JavaScript regular expression`,
        'Write it in ECMA-262 syntax.',
      ];
    if (isPointer(schema.$ref) && followPointer(root, schema.$ref) === undefined)
      yield [
        `${path}.$ref points to ${shown(schema.$ref)}, which is not there`,
        'Add it, or write the schema in place.',
      ];
  }
}

/** What else keeps the TypeScript SDKs from compiling an `outputSchema`, so that their clients throw. */
export function* outputRefusals(root: JsonObject): Generator<Refusal> {
  const both = 'The clients of both TypeScript SDKs refuse it';
  if (typeof root.$schema === 'string' && !DIALECTS.test(root.$schema))
    yield [
      `outputSchema.$schema is ${shown(root.$schema)}. The client of the TypeScript SDK 2 refuses that dialect`,
      'Leave it out, and write JSON Schema 2020-12.',
    ];
  const all = [...subschemas(root, 'outputSchema')];
  const hasIds = all.some(([{ $id, $anchor }]) => $id ?? $anchor);
  for (const [schema, path] of all) {
    const { nullable, type, $ref } = schema;
    for (const pattern of patternsOf(schema).filter((it) => !compiles(it, 'u') && compiles(it, '')))
      yield [
        `${path} has the pattern ${shown(pattern)}, which is invalid with the "u" flag. ${both}`,
        'Escape "-" inside brackets, and no character that needs no escape.',
      ];
    if (nullable !== undefined && type === undefined)
      yield [`${path} has "nullable" and no "type". ${both}`, 'Add "null" to a "type".'];
    if (nullable === false && [type].flat().includes('null'))
      yield [`${path} has the type "null" and is not "nullable". ${both}`, 'Leave "nullable" out.'];
    if (Array.isArray(schema.items) && !/draft-0|2019/.test(String(root.$schema)))
      yield [
        `${path}.items is a list. The client of the TypeScript SDK 2 refuses that in JSON Schema 2020-12`,
        'Write "prefixItems".',
      ];
    if ('id' in schema) yield [`${path} has the keyword "id". ${both}`, 'Write "$id", or leave it out.'];
    if (typeof $ref === 'string' && !/^#(\/|$)|\/\/json-schema\.org\//.test($ref) && !hasIds)
      yield [`${path}.$ref points outside the schema, to ${shown($ref)}. ${both}`, 'Put that schema under "$defs".'];
  }
}
