import { isObject } from './json.js';

const MAX_DEPTH = 4;

function example(schema: unknown, depth: number): unknown {
  if (!isObject(schema) || depth > MAX_DEPTH) return null;
  if ('default' in schema) return schema.default;
  if ('const' in schema) return schema.const;
  for (const choices of [schema.examples, schema.enum]) if (Array.isArray(choices) && choices.length) return choices[0];
  const branches = schema.anyOf ?? schema.oneOf;
  const type: unknown = Array.isArray(schema.type) ? schema.type[0] : schema.type;
  if (!type && Array.isArray(branches)) return example(branches[0], depth + 1);
  if (type === 'string') return '';
  if (type === 'number' || type === 'integer') return typeof schema.minimum === 'number' ? schema.minimum : 0;
  if (type === 'boolean') return false;
  if (type === 'array') return schema.minItems ? [example(schema.items, depth + 1)] : [];
  if (type !== 'object' && !schema.properties) return null;
  const { properties, required } = schema;
  const keys = Array.isArray(required) && isObject(properties) ? required.map(String) : [];
  return Object.fromEntries(keys.map((key) => [key, example(isObject(properties) && properties[key], depth + 1)]));
}

/** A starting point for a tool's arguments: its required keys only, so that optional ones stay absent. */
export function exampleArguments(inputSchema: unknown): string {
  const value = example(inputSchema, 0);
  return JSON.stringify(isObject(value) ? value : {}, null, 2);
}
