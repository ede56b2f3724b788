import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { MAX_CHOICES, type Parameter, typeOf } from './parameters.js';
import { reachableSchemas } from './subschemas.js';

/** A few definitions that refer to each other can describe millions of fields. */
export const MAX_FIELDS = 300;
const LIMITS = `default format pattern minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength
  minItems maxItems uniqueItems minProperties maxProperties deprecated readOnly writeOnly examples`.split(/\s+/);

export interface Field extends Parameter {
  /** 0 for a top-level one. */
  depth: number;
  /** Its default and its limits, such as "maximum: 100". */
  limits: string[];
}

const SAME_VALUE = ['allOf', 'anyOf', 'oneOf'];
const WITHIN = [...SAME_VALUE, 'items', 'prefixItems', 'additionalProperties', 'then', 'else'];

function limitsOf(parts: JsonObject[], prefix = ''): string[] {
  return parts.flatMap((part) => {
    const hasMany = Array.isArray(part.enum) && (part.enum.length > MAX_CHOICES || part !== parts[0]);
    return [...LIMITS, ...(hasMany ? ['enum'] : [])]
      .filter((keyword) => part[keyword] !== undefined)
      .map((keyword) => `${prefix}${keyword}: ${oneLine(stringifyJson(part[keyword]), 1000)}`);
  });
}

function* fieldsIn(schema: unknown, root: unknown, above: JsonObject[], depth: number): Generator<Field> {
  const holders = reachableSchemas(schema, root, WITHIN).filter(({ properties }) => isObject(properties));
  // What only one branch of a union requires is not required.
  const binding = reachableSchemas(schema, root, ['allOf', 'items', 'additionalProperties']);
  for (const holder of holders.filter((part) => !above.includes(part))) {
    for (const [name, property] of Object.entries(holder.properties as JsonObject)) {
      const parts = reachableSchemas(property, root, SAME_VALUE);
      const items = parts.flatMap((part) => reachableSchemas(part.items, root, SAME_VALUE));
      const repeats = reachableSchemas(property, root, WITHIN).some((part) => part === holder || above.includes(part));
      yield {
        name,
        depth,
        type: typeOf(property),
        required: binding.some(({ required }) => Array.isArray(required) && required.includes(name)),
        description:
          [...parts, ...items].map((part) => part.description).find((text) => typeof text === 'string') ?? '',
        limits: [...new Set([...limitsOf(parts), ...limitsOf(items, 'each '), ...(repeats ? ['recursive'] : [])])],
      };
      yield* fieldsIn(property, root, [...above, holder], depth + 1);
    }
  }
}

/** Every field of a schema, depth first. It stops at one more than `MAX_FIELDS`. */
export function fieldsOf(schema: unknown): Field[] {
  const fields: Field[] = [];
  for (const field of fieldsIn(schema, schema, [], 0)) if (fields.push(field) > MAX_FIELDS) break;
  return fields;
}
