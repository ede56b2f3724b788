import { isObject, type JsonObject } from '../../util/json/json.js';
import { valueAt } from '../calls/data.js';
import { keysOfPointer } from '../../util/json/path.js';

const MAPS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas'];
const OTHERS = [
  ...'items prefixItems additionalItems unevaluatedItems contains'.split(' '),
  ...'additionalProperties unevaluatedProperties propertyNames anyOf oneOf allOf not if then else'.split(' '),
];

/** A schema and every schema inside it, each with its path. Examples and defaults are data, and are skipped. */
export function* subschemas(schema: unknown, path: string): Generator<[schema: JsonObject, path: string]> {
  if (!isObject(schema)) return;
  yield [schema, path];
  for (const keyword of [...MAPS, ...OTHERS]) {
    const value = schema[keyword];
    if (Array.isArray(value) || (MAPS.includes(keyword) && isObject(value))) {
      for (const [key, child] of Object.entries(value)) yield* subschemas(child, `${path}.${keyword}.${key}`);
    } else yield* subschemas(value, `${path}.${keyword}`);
  }
}

export const isPointer = (ref: unknown): ref is string => typeof ref === 'string' && /^#(\/|$)/.test(ref);

/** What a `$ref` such as `#/$defs/Issue` points to, if anything. */
export function followPointer(root: unknown, ref: string): unknown {
  // Unlike decodeURIComponent, this leaves a stray "%" alone.
  const pointer = new URLSearchParams(`p=${ref.replace(/[+&]/g, encodeURIComponent)}`).get('p') ?? '';
  return valueAt(root, keysOfPointer(pointer));
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const propertiesOf = ({ properties }: JsonObject): JsonObject => (isObject(properties) ? properties : {});

export const requiredOf = ({ required }: JsonObject): string[] => listOf(required).map(String);

/** The given schemas, and all that `$ref` and `keywords` lead to from them. */
export function reachableSchemas(schemas: unknown, root: unknown, keywords: string[]): JsonObject[] {
  const found = new Set([schemas].flat().filter(isObject));
  for (const schema of found) {
    const target = isPointer(schema.$ref) && followPointer(root, schema.$ref);
    for (const next of [target, ...keywords.flatMap((keyword) => schema[keyword])].filter(isObject)) found.add(next);
  }
  return [...found];
}
