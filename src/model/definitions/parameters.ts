import { isObject, stringifyJson } from '../../util/json/json.js';

export interface Parameter {
  name: string;
  type: string;
  required: boolean;
  description: string;
}

const MAX_DEPTH = 3;
export const MAX_CHOICES = 6;

export function typeOf(schema: unknown, depth = 0): string {
  if (!isObject(schema) || depth > MAX_DEPTH) return 'any';
  const { type, items, $ref } = schema;
  const choices = 'const' in schema ? [schema.const] : schema.enum;
  const branches = schema.anyOf ?? schema.oneOf;
  const union = (parts: string[]): string =>
    parts.slice(0, MAX_CHOICES).join(' | ') + (parts.length > MAX_CHOICES ? ' | …' : '');
  if (Array.isArray(choices)) return union(choices.map((choice) => stringifyJson(choice)));
  if (Array.isArray(branches)) return union(branches.map((branch) => typeOf(branch, depth + 1)));
  if (typeof $ref === 'string') return $ref.replace(/.*\//, '');
  if (type !== 'array') return union([type ?? 'any'].flat().map(String));
  const item = typeOf(items, depth + 1);
  return item.includes('|') ? `(${item})[]` : `${item}[]`;
}

/** The top-level parameters of an input schema. Those of a root union's branches are listed too. */
export function parametersOf(schema: unknown): Parameter[] {
  if (!isObject(schema)) return [];
  const branches = [schema.allOf, schema.anyOf, schema.oneOf].filter(Array.isArray).flat().filter(isObject);
  const found = new Map<string, Parameter>();
  for (const part of [schema, ...branches]) {
    for (const [name, property] of Object.entries(isObject(part.properties) ? part.properties : {})) {
      if (found.has(name)) continue;
      const required = Array.isArray(schema.required) && schema.required.includes(name);
      const description = isObject(property) && typeof property.description === 'string' ? property.description : '';
      found.set(name, { name, type: typeOf(property), required, description });
    }
  }
  return [...found.values()];
}

/** Whether a schema that lists no parameters may still take some. */
export function hasUnlistedParameters(schema: unknown): boolean {
  const keywords = ['$ref', 'allOf', 'anyOf', 'oneOf', 'patternProperties', 'additionalProperties'];
  return isObject(schema) && keywords.some((keyword) => schema[keyword]);
}
