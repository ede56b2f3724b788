import { isObject, stringifyJson } from '../../util/json/json.js';
import { schemaAt, shapeOf, type Variant } from './form/variants.js';
import { requiredOf } from '../definitions/subschemas.js';

const MAX_DEPTH = 4;
const MAX_VALUES = 300;

/** A first value for a schema, or for one of its variants: required keys only, so that optional ones stay absent. */
export function exampleOf(given: unknown, root: unknown, chosen?: Variant): unknown {
  let valuesLeft = MAX_VALUES;

  function ofSchema(part: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH || --valuesLeft < 0) return undefined;
    const { schema, variants } = shapeOf(part, root);
    if ('default' in schema) return schema.default;
    if (Array.isArray(schema.examples) && schema.examples.length) return schema.examples[0];
    const variant = variants.find(({ value }) => value !== null);
    return variant ? ofVariant(variant, depth) : null;
  }

  function ofVariant({ kind, schema, value = null }: Variant, depth: number): unknown {
    const inside = (key: string | number): unknown => ofSchema(schemaAt(schema, key), depth + 1);
    if (kind === 'string') return '';
    if (kind === 'number') return typeof schema.minimum === 'number' ? schema.minimum : 0;
    if (kind === 'array') return schema.minItems ? [inside(0) ?? null] : [];
    if (kind !== 'object') return value;
    const entries = requiredOf(schema).map((key) => [key, inside(key)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }

  return chosen ? ofVariant(chosen, 0) : ofSchema(given, 0);
}

/** A starting point for a tool's arguments. */
export function exampleArguments(inputSchema: unknown): string {
  const value = exampleOf(inputSchema, inputSchema);
  return stringifyJson(isObject(value) ? value : {}, 2);
}
