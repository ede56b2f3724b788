import {
  ignoredKeyword,
  type Schema,
  schemaArrayKeyword,
  schemaKeyword,
  schemaMapKeyword,
} from '@cfworker/json-schema';
import { isObject, type JsonObject } from '../../util/json/json.js';

const mapValues = (object: JsonObject, map: (value: unknown) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

/**
 * A schema without its annotations. The validator takes any object under an unknown key for a schema, so the `id` in
 * an `example` would name one. `adapt` may change each schema of the copy.
 */
export function plainSchema(json: string, usesId: boolean, adapt: (schema: Schema) => void): Schema {
  const refs = Array.from(json.matchAll(/"\$ref":"([^"]*)"/g), ([, ref = '']) => ref);
  const referenced = new Set(refs.flatMap((ref) => ref.split('/')));

  function member(key: string, value: unknown): unknown {
    if (key === 'id') return usesId && typeof value === 'string' ? value : undefined;
    if (ignoredKeyword[key] === true || typeof value !== 'object' || value === null) return value;
    if (isObject(value) && (schemaMapKeyword[key] === true || key === 'dependencies')) return mapValues(value, copy);
    if (schemaKeyword[key] !== true && schemaArrayKeyword[key] !== true && !referenced.has(key)) return undefined;
    return Array.isArray(value) ? value.map(copy) : copy(value);
  }

  function copy(given: unknown): unknown {
    if (!isObject(given)) return given;
    const schema: Schema = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, member(key, value)]));
    // OpenAPI's keyword, which the SDKs' validator honours.
    if (given.nullable === true && schema.type) schema.type = [schema.type, 'null' as const].flat();
    adapt(schema);
    return schema;
  }

  return copy(JSON.parse(json)) as Schema;
}
