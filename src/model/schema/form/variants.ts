import { isObject, stringifyJson, type JsonObject } from '../../../util/json/json.js';
import { childOf } from '../../calls/data.js';
import { followPointer, isPointer, listOf, propertiesOf, requiredOf } from '../../definitions/subschemas.js';
import type { PathStep } from '../../../util/json/path.js';

/** One way to fill a field. `const` is a single choice, and `json` is whatever a form cannot express. */
export interface Variant {
  kind: 'const' | 'string' | 'number' | 'object' | 'array' | 'json';
  /** With its `$ref` and `allOf` merged in. Nested schemas stay as they are, so recursion costs nothing. */
  schema: JsonObject;
  value?: unknown;
  title?: unknown;
}

/** What a schema says about one value, without looking into its properties or items. */
export interface Shape {
  schema: JsonObject;
  variants: Variant[];
}

export const AS_JSON: Variant = { kind: 'json', schema: {} };

const MAX_DEPTH = 16;
const MAX_STEPS = 1000;

/** The schema of an object's property or of an array's item. */
export function schemaAt(schema: JsonObject, key: PathStep): unknown {
  if (typeof key === 'string') return childOf(schema.properties, key) ?? schema.additionalProperties;
  const { items, prefixItems = items, additionalItems } = schema;
  return listOf(prefixItems)[key] ?? (Array.isArray(items) ? additionalItems : items);
}

function merge(base: JsonObject, more: JsonObject): JsonObject {
  const merged: JsonObject = { ...base, ...more, required: [...new Set([base, more].flatMap(requiredOf))] };
  if (base.properties && more.properties) {
    const added = Object.entries(propertiesOf(more)).map(([key, schema]) => {
      const known = childOf(base.properties, key);
      return [key, known ? { allOf: [known, schema] } : schema];
    });
    merged.properties = { ...propertiesOf(base), ...Object.fromEntries(added) };
  }
  return merged;
}

function plainVariants(schema: JsonObject): Variant[] {
  const { title } = schema;
  const choices = (values: unknown[], titles?: unknown): Variant[] =>
    values.map((value, index) => ({ kind: 'const', schema, value, title: listOf(titles)[index] }));
  if ('const' in schema) return choices([schema.const], [title]);
  if (Array.isArray(schema.enum)) return choices(schema.enum, schema.enumNames);
  const types = [schema.type ?? (schema.properties ? 'object' : schema.items && 'array')].flat();
  return types.flatMap((type): Variant[] => {
    if (type === 'null') return choices([null]);
    if (type === 'boolean') return choices([false, true]);
    const kind = type === 'integer' ? 'number' : type;
    const isKnown = kind === 'string' || kind === 'number' || kind === 'object' || kind === 'array';
    return [{ kind: isKnown ? kind : 'json', schema, title }];
  });
}

/** Reads a schema. One that loops or fans out beyond the limits is edited as JSON. */
export function shapeOf(given: unknown, root: unknown): Shape {
  let stepsLeft = MAX_STEPS;
  const isSpent = (depth: number): boolean => (stepsLeft -= depth > MAX_DEPTH ? MAX_STEPS : 1) < 0;

  function flatten(schema: unknown, depth: number): JsonObject {
    if (!isObject(schema) || isSpent(depth)) return {};
    const { $ref, allOf, ...rest } = schema;
    const parts = [isPointer($ref) && followPointer(root, $ref), ...listOf(allOf)];
    return [...parts.map((part) => flatten(part, depth + 1)), rest].reduce(merge);
  }

  function expand(schema: JsonObject, depth: number): Variant[] {
    const { oneOf, anyOf, title, ...shared } = schema;
    const branches = listOf(oneOf ?? anyOf);
    if (isSpent(depth)) return [];
    if (!branches.length) return plainVariants(schema);
    return branches.flatMap((branch) => expand(merge(shared, flatten(branch, depth + 1)), depth + 1));
  }

  const schema = flatten(given, 0);
  const variants = expand(schema, 0);
  return { schema, variants: stepsLeft < 0 || !variants.length || variants.length > MAX_STEPS ? [AS_JSON] : variants };
}

/** A property's value as JSON, if it is the branch's discriminator. */
export function tagOf({ schema }: Variant, key: string, root: unknown): string | undefined {
  const [only, other] = shapeOf(childOf(schema.properties, key), root).variants;
  return only?.kind === 'const' && !other ? stringifyJson(only.value) : undefined;
}

/** What a picker calls a variant. */
export function labelOf(variant: Variant, root: unknown): string {
  const { kind, schema, value, title } = variant;
  if (typeof title === 'string') return title;
  // Text that could be taken for another choice keeps its quotes.
  const isPlain = typeof value === 'string' && !/^(\s*$|(null|true|false|unset)$|-?\d)/.test(value);
  if (kind === 'const') return isPlain ? value : stringifyJson(value);
  if (kind === 'json') return 'JSON';
  const keys = Object.keys(propertiesOf(schema));
  const tagged = keys.find((key) => tagOf(variant, key, root));
  if (tagged) return `${tagged}: ${tagOf(variant, tagged, root)}`;
  const required = requiredOf(schema);
  return (required.length ? required : keys).slice(0, 4).join(', ') || kind;
}
