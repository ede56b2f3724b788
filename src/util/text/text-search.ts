import { isDue, type Work } from '../work.js';

const escapeOf = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A character as itself, or as JSON may escape it. */
function spellingsOf(character: string): string {
  const itself = escapeOf(character);
  // A run of backslashes could be matched in countless ways.
  if (/[\w \\]/.test(character)) return itself;
  const cases = new Set([character.toLowerCase(), character.toUpperCase()].filter(({ length }) => length === 1));
  const escaped = [...cases].map((one) => `\\${escapeOf(one)}`);
  if ('"/'.includes(character)) escaped.push(`\\\\${itself}`);
  return `(?:${[itself, ...escaped].join('|')})`;
}

/** Finds a text in any case. "München" also finds `M\u00fcnchen`. */
export const patternFor = (query: string): RegExp => new RegExp(query.split('').map(spellingsOf).join(''), 'gi');

/** Binary search: the first index below `count` that passes a monotonic test, or else `count`. */
export function firstIndex(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where a pattern matched, in order. */
export class Hits {
  readonly starts: number[] = [];
  readonly ends: number[] = [];

  constructor(readonly pattern: RegExp) {}

  add(start: number, length: number): void {
    this.starts.push(start);
    this.ends.push(start + length);
  }

  /** Adds the hits in a text that begins at `base`. */
  *collect(text: string, base = 0): Work<void> {
    const { pattern } = this;
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const end = pattern.lastIndex;
      this.add(base + match.index, match[0].length);
      if (isDue()) yield;
      pattern.lastIndex = end;
    }
    if (isDue(1 + (text.length >> 7))) yield;
  }

  /** The indexes of the hits that touch a range: the first, and the one after the last. */
  between(from: number, to: number): [number, number] {
    const { starts, ends } = this;
    return [firstIndex(ends.length, (at) => ends[at]! > from), firstIndex(starts.length, (at) => starts[at]! >= to)];
  }
}
