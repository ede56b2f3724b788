import { pairsOf } from '../../../util/diff.js';
import { ExactNumber, isObject } from '../../../util/json/json.js';
import type { PathStep } from '../../../util/json/path.js';
import { childOf } from '../../calls/data.js';
import { isTime } from '../../compare/volatile.js';
import { ANY, fitsText } from './placeholders.js';

/** One place where a value departs from its template. A side that is undefined is missing. */
export interface Departure {
  steps: PathStep[];
  expected: unknown;
  actual: unknown;
}

export const isNumber = (value: unknown): value is number | ExactNumber =>
  typeof value === 'number' || value instanceof ExactNumber;

/** Whether a value is what a template of `like` or `at` says: no key more or less, and arrays in order. */
export function fits(template: unknown, value: unknown): boolean {
  if (value === undefined) return false;
  if (template === ANY) return true;
  if (typeof template === 'string') {
    return typeof value === 'string'
      ? fitsText(template, value)
      : template === '<time>' && isNumber(value) && isTime(String(value));
  }
  if (Array.isArray(template)) {
    return (
      Array.isArray(value) && value.length === template.length && template.every((item, i) => fits(item, value[i]))
    );
  }
  if (isObject(template)) {
    const keys = Object.keys(template);
    const isAsLong = isObject(value) && Object.keys(value).length === keys.length;
    return isAsLong && keys.every((key) => fits(template[key], childOf(value, key)));
  }
  return isNumber(template) && isNumber(value) ? String(template) === String(value) : template === value;
}

/** Where a value does not fit. An item that came into an array, or left it, is one departure. */
export function* departures(expected: unknown, actual: unknown, steps: PathStep[] = []): Generator<Departure> {
  if (fits(expected, actual)) return;
  if (Array.isArray(expected) && Array.isArray(actual)) {
    for (const [i, j] of pairsOf(expected, actual, fits)) {
      yield* departures(expected[i ?? -1], actual[j ?? -1], [...steps, j ?? i ?? 0]);
    }
  } else if (isObject(expected) && isObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      yield* departures(childOf(expected, key), childOf(actual, key), [...steps, key]);
    }
  } else yield { steps, expected, actual };
}
