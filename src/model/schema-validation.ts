import { type Schema, type SchemaDraft, Validator } from '@cfworker/json-schema';
import { roundNumbers } from './json.js';
import type { JsonObject } from './types.js';

export interface SchemaProblem {
  /** A JSON pointer into the value; empty for the value itself. */
  pointer: string;
  message: string;
}

function draftOf({ $schema }: JsonObject): SchemaDraft {
  const uri = String($schema);
  if (uri.includes('draft-04')) return '4';
  if (/draft-0[67]/.test(uri)) return '7';
  return uri.includes('2019-09') ? '2019-09' : '2020-12';
}

// These only announce the errors nested in them.
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false'];

/** Where `value` breaks `schema`. Throws when the schema itself is unusable; a remote `$ref` is never fetched. */
export function schemaProblems(schema: JsonObject, value: unknown): SchemaProblem[] {
  // The validator writes into the schema that it is given.
  const validator = new Validator(structuredClone(schema) as Schema, draftOf(schema), false);
  const { errors } = validator.validate(roundNumbers(value));
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  return (causes.length ? causes : errors).map(({ instanceLocation, error }) => ({
    pointer: decodeURI(instanceLocation.slice(1)),
    message: error,
  }));
}
