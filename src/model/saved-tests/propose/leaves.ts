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

/** `nextCursor` feeds `cursor`, and `id` feeds `issueId`. */
export function areAkin(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b].map((key) => key.toLowerCase()).sort((x, y) => x.length - y.length);
  return (short !== '' && long.endsWith(short)) || (isIdKey(a) && isIdKey(b));
}

/** Too particular to be the same by chance. */
export const isParticular = (text: string): boolean =>
  /^-?[\d.]+$/.test(text)
    ? text.length >= 4 && !text.endsWith('00')
    : text.length >= 4 && (text.length >= 16 || /\d/.test(text));

/** Where a value stands in a text as a word of its own. */
export function* occurrences(text: string, value: string): Generator<number> {
  const isInWord = (at: number): boolean => /[\p{L}\p{N}]/u.test(text.charAt(at));
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    if (!isInWord(at - 1) && !isInWord(at + value.length)) yield at;
  }
}
