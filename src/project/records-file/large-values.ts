import { isObject, stringifyJson, verbatim } from '../../util/json/json.js';
import { isTooDeep } from '../../util/json/syntax.js';

/** Indenting a larger value costs more time and space than its diff is worth. */
const MAX_INDENTED_LENGTH = 100_000;
/** Every release reads 512 levels, of which the file's own structure takes a few. */
const MAX_DEPTH = 500;

/** The JSON text of a value that was too deep to be written as JSON. */
export function tooDeepText(value: unknown): string | undefined {
  const holder: unknown = Array.isArray(value) && value.length === 1 ? value[0] : value;
  const isHolder = isObject(holder) && typeof holder.tooDeepJson === 'string' && Object.keys(holder).length === 1;
  return isHolder ? (holder.tooDeepJson as string) : undefined;
}

/**
 * What to write for one value of a result: itself, or one line if it is large, or a string if it is too deep.
 * @param encoded The value, prepared for `stringifyJson`.
 */
export function encodeLarge(value: unknown, encoded: unknown): unknown {
  if (typeof value !== 'object' || value === null) return encoded;
  const text = stringifyJson(encoded);
  // A value that looks like our wrapper is wrapped too, so that it reads back unchanged.
  if (isTooDeep(value, MAX_DEPTH) || tooDeepText(value) !== undefined) {
    return Array.isArray(value) ? [{ tooDeepJson: text }] : { tooDeepJson: text };
  }
  return text.length > MAX_INDENTED_LENGTH ? { toJSON: () => verbatim(() => text) } : encoded;
}
