import { isObject } from '../../../util/json/json.js';
import type { PathStep } from '../../../util/json/path.js';

/** A value that is neither an object nor an array, and where it is. */
export interface Leaf {
  steps: PathStep[];
  value: unknown;
}

export function* leavesOf(value: unknown, steps: PathStep[] = []): Generator<Leaf> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* leavesOf(item, [...steps, index]);
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) yield* leavesOf(item, [...steps, key]);
  else yield { steps, value };
}

export function mapLeaves(value: unknown, change: (leaf: Leaf) => unknown, steps: PathStep[] = []): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...steps, index]));
  if (!isObject(value)) return change({ steps, value });
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...steps, key])]),
  );
}

/** The nearest key above a value. An array's items go by the array's. */
export const keyOf = (steps: PathStep[]): string => steps.filter((step) => typeof step === 'string').at(-1) ?? '';

export const isIdKey = (key: string): boolean => /(^|[_-])(ids?|IDs?)$|[a-z](Id|ID)s?$|^(number|key)$/.test(key);
