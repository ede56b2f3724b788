import { isObject, type JsonObject } from '../../util/json/json.js';
import type { PathStep } from '../../util/json/path.js';
import { childOf } from '../calls/data.js';
import { reachableSchemas } from '../definitions/subschemas.js';
import { scalarText } from './find-secrets.js';

export const marksSecret = (schema: unknown): boolean =>
  isObject(schema) && (schema.format === 'password' || schema.writeOnly === true);

const COMBINERS = ['allOf', 'anyOf', 'oneOf', 'then', 'else'];

function schemasBelow(schema: JsonObject, step: PathStep): unknown[] {
  const { properties, patternProperties, additionalProperties, prefixItems, items } = schema;
  if (typeof step === 'number') return [childOf(prefixItems, step) ?? (Array.isArray(items) ? items[step] : items)];
  // A server's patterns are never run here, so each counts for every key that is not listed.
  const others = [additionalProperties, ...Object.values(isObject(patternProperties) ? patternProperties : {})];
  return childOf(properties, step) === undefined ? others : [childOf(properties, step)];
}

/** The schemas that may apply at each step of a path, the root first. */
export function schemasAlong(root: unknown, steps: PathStep[]): JsonObject[][] {
  const levels = [reachableSchemas([root], root, COMBINERS)];
  for (const [depth, step] of steps.entries()) {
    const below = (levels[depth] ?? []).flatMap((schema) => schemasBelow(schema, step));
    levels.push(reachableSchemas(below, root, COMBINERS));
  }
  return levels;
}

/** The strings and numbers of an input that its schema marks with `format: password` or `writeOnly`. */
export function markedSecrets(value: unknown, schema: unknown, steps: PathStep[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => markedSecrets(item, schema, [...steps, index]));
  if (isObject(value)) return Object.keys(value).flatMap((key) => markedSecrets(value[key], schema, [...steps, key]));
  const text = scalarText(value);
  return text && schemasAlong(schema, steps).flat().some(marksSecret) ? [text] : [];
}
