import { hunksOf } from '../../util/diff.js';
import { head } from '../../util/format.js';

const WORDS = /[\p{L}\p{N}]+|\s+|[^]/gu;
const MAX_EDITS = 100;
/** How much is kept in front of the first change in a long text. */
const LEAD = 60;

function sharedStart(before: string, after: string): number {
  let at = 0;
  while (at < before.length && before.charCodeAt(at) === after.charCodeAt(at)) at++;
  return at;
}

/** At most `length` characters of each text, from just before where they part. */
export function excerpts(before: string, after: string, length: number): [string, string] {
  const isLong = Math.max(before.length, after.length) > length;
  const start = isLong ? head(before, Math.max(0, sharedStart(before, after) - Math.min(LEAD, length >> 2))).length : 0;
  const cut = (text: string): string =>
    (start ? '…' : '') + head(text.slice(start), length) + (text.length > start + length ? '…' : '');
  return [cut(before), cut(after)];
}

export interface Piece {
  text: string;
  isChanged: boolean;
}

/** Two short texts in pieces, with the words marked that only one of them has. */
export function wordDiff(before: string, after: string): [Piece[], Piece[]] {
  const words = { before: before.match(WORDS) ?? [], after: after.match(WORDS) ?? [] };
  const hunks = hunksOf(words.before, words.after, Object.is, MAX_EDITS);
  const side = (name: 'before' | 'after'): Piece[] =>
    hunks
      .map((hunk) => ({ text: hunk[name].map((at) => words[name][at]).join(''), isChanged: !hunk.same }))
      .filter(({ text }) => text);
  return [side('before'), side('after')];
}
