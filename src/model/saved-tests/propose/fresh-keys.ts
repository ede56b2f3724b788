import { isObject, type JsonObject } from '../../../util/json/json.js';
import { formatPath, type PathStep } from '../../../util/json/path.js';
import { type CallTime, volatileValues } from '../../compare/volatile.js';
import { ANY } from '../like/placeholders.js';
import { escapeReferences } from '../references.js';
import type { Expectation } from '../types.js';

/** The key of `at` for the values of the object at `steps`. */
export const pathOfValues = (steps: PathStep[]): string => `${escapeReferences(formatPath(steps))}.*`;

/**
 * Expects a template. A key can hold no placeholder, so an object with a UUID or a time near the call among its keys is
 * left open in `like`, and `at` lists its values.
 */
export function withoutFreshKeys(template: unknown, call: CallTime): Expectation {
  const at: JsonObject = {};
  const isFresh = (key: string): boolean => !volatileValues(key, call).next().done;
  /** Below a fresh key no path leads to one value, and `steps` is absent. */
  function open(value: unknown, steps?: PathStep[]): unknown {
    const child = (item: unknown, step: PathStep): unknown => open(item, steps && [...steps, step]);
    if (Array.isArray(value)) return value.map(child);
    if (!isObject(value)) return value;
    const entries = Object.entries(value);
    if (!entries.some(([key]) => isFresh(key))) {
      return Object.fromEntries(entries.map(([key, item]) => [key, child(item, key)]));
    }
    if (steps) at[pathOfValues(steps)] = entries.map(([, item]) => open(item));
    return ANY;
  }
  const like = open(template, []);
  if (!Object.keys(at).length) return { like };
  return like === ANY ? { at } : { like, at };
}
