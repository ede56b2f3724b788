import { anArray, aBoolean, aCount, anObject, aString, expect, type Kind } from '../../util/json/fields.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { messageOf } from '../../util/errors.js';
import { unicodePattern } from '../../util/patterns.js';
import { isNumber } from './like/fit.js';
import { followPointer, isPointer } from '../definitions/subschemas.js';

const words = (list: string): string[] => list.split(' ');
const kindOf = (expected: string, test: (value: unknown) => boolean): Kind<unknown> => ({
  expected,
  read: (value) => (test(value) ? value : undefined),
});
const all = (value: unknown, test: (item: unknown) => boolean): boolean => Array.isArray(value) && value.every(test);

const TYPES = words('object array string number integer boolean null');
const FORMATS = words(
  'date time date-time duration email hostname ipv4 ipv6 uri uri-reference uri-template uuid regex json-pointer',
);
const aNameList = kindOf('an array of strings', (value) => all(value, (item) => typeof item === 'string'));

const ONE_SCHEMA = words(
  'not if then else items contains additionalItems additionalProperties propertyNames unevaluatedItems unevaluatedProperties',
);
const SCHEMA_LIST = words('allOf anyOf oneOf prefixItems');
const SCHEMA_MAP = words('properties patternProperties dependentSchemas $defs definitions');
const ANY_VALUE = words('const default examples deprecated readOnly writeOnly');
const KINDS: [keywords: string, Kind<unknown>][] = [
  ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', kindOf('a number', isNumber)],
  ['minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties', aCount],
  ['$schema $id $ref $anchor $comment title description pattern', aString],
  ['uniqueItems', aBoolean],
  ['required', aNameList],
  ['enum', anArray],
  ['dependentRequired dependencies', anObject],
  ['format', kindOf(`one of ${FORMATS.join(', ')}`, (value) => FORMATS.includes(value as string))],
  [
    'type',
    kindOf(`one or more of ${TYPES.join(', ')}`, (value) => all([value].flat(), (t) => TYPES.includes(t as string))),
  ],
];

function checkPattern(pattern: string, path: string): void {
  try {
    unicodePattern(pattern);
  } catch (cause) {
    throw new TypeError(`${path}: ${messageOf(cause)}`, { cause });
  }
}

function checkRef(ref: string, root: JsonObject, path: string): void {
  if (/^#[^/]/.test(ref)) return; // An anchor. The validator throws if there is none.
  if (isPointer(ref) && followPointer(root, ref) !== undefined) return;
  throw new TypeError(`${path}: ${ref} is no place in this schema`);
}

/**
 * Throws for a slip that a validator would pass over, and that would make the test hold for every output.
 * @param isOpen Tells a value that is not known yet, since it holds a reference.
 */
export function checkSchema(root: JsonObject, rootPath: string, isOpen = (_value: unknown): boolean => false): void {
  const visit = (schema: unknown, path: string): void => {
    if (typeof schema === 'boolean' || isOpen(schema)) return;
    for (const [keyword, value] of Object.entries(expect(schema, anObject, path))) {
      const place = `${path}.${keyword}`;
      const kind = KINDS.find(([keywords]) => words(keywords).includes(keyword))?.[1];
      if (isOpen(value) || ANY_VALUE.includes(keyword) || keyword.startsWith('x-')) continue;
      if (kind) expect(value, kind, place);
      else if (SCHEMA_LIST.includes(keyword) || (keyword === 'items' && Array.isArray(value))) {
        expect(value, anArray, place).forEach((item, index) => visit(item, `${place}[${index}]`));
      } else if (SCHEMA_MAP.includes(keyword)) {
        for (const [name, item] of Object.entries(expect(value, anObject, place))) visit(item, `${place}.${name}`);
      } else if (ONE_SCHEMA.includes(keyword)) visit(value, place);
      else throw new TypeError(`${place} is not a keyword of JSON Schema. A key of the data goes under "properties"`);
      if (keyword === 'pattern') checkPattern(String(value), place);
      if (keyword === 'patternProperties' && isObject(value)) Object.keys(value).forEach((p) => checkPattern(p, place));
      if (keyword === '$ref') checkRef(String(value), root, place);
    }
  };
  visit(root, rootPath);
}
