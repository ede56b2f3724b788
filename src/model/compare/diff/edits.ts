import { hunksOf } from '../../../util/text/diff.js';
import { isDue, type Work } from '../../../util/work.js';
import type { Token, Tokenizer, TokenKind } from '../tokens.js';

/** A span of the older text, and what the newer one has in its place. The ends are exclusive. */
export interface Edit {
  from: number;
  to: number;
  was: string;
  now: string;
  /** Where `now` starts in the newer text. */
  at: number;
  /** Present when each side is one token. */
  kinds?: [TokenKind, TokenKind];
}

/** No token with a space in it is longer. */
const MARGIN = 300;
const BASE64 = /^[\w+/=-]+$/;
/** Where more of one line differs, that is one edit. */
const LONGEST_TOKENIZED = 2_000_000;
/** A longer value is known only by its hash. */
export const LONGEST_VALUE = 2000;
const MAX_ALIGNED_TOKENS = 20_000;
const MAX_EDITS = 150;
/** What joins the parts of one id. */
export const JOINER = /^[-_+/=.]{0,2}$/;

/** How much of the start and of the end need no look. Both cuts are at white space, well away from what differs. */
function sharedEnds(before: string, after: string): [start: number, end: number] {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  while (
    end < shortest - start &&
    before.charCodeAt(before.length - 1 - end) === after.charCodeAt(after.length - 1 - end)
  )
    end++;
  const lastSpace = end > MARGIN ? before.indexOf(' ', before.length - end + MARGIN) : -1;
  return [
    start > MARGIN ? before.lastIndexOf(' ', start - MARGIN) + 1 : 0,
    lastSpace < 0 ? 0 : before.length - lastSpace,
  ];
}

/** Tokens of one shape may stand in each other's place. */
const shapeOf = ({ kind, text }: Token): string =>
  kind === 'mark' || (kind === 'word' && !/\d/.test(text)) ? text : kind === 'number' ? 'word' : kind;

const endOf = ({ start, text }: Token): number => start + text.length;

function editOf(old: Token, fresh: Token): Edit {
  const kinds: Edit['kinds'] = [old.kind, fresh.kind];
  return { from: old.start, to: endOf(old), was: old.text, now: fresh.text, at: fresh.start, kinds };
}

/** The edits of two texts whose tokens cannot be paired in turn. What two random ids share, they share by chance. */
function alignedEdits([before, after]: string[], [older = [], newer = []]: Token[][], start: number): Edit[] {
  const size = older.length + newer.length;
  const hunks = hunksOf(older.map(shapeOf), newer.map(shapeOf), Object.is, size > MAX_ALIGNED_TOKENS ? 1 : MAX_EDITS);
  const edits: (Edit & { isLoose: boolean })[] = [];
  let [from, at] = [start, start];
  const pass = (olds: Token[], news: Token[]): void => {
    const [was, now] = [olds, news].map((tokens) => tokens.map(({ text }) => text).join('')) as [string, string];
    const kinds = olds.length === 1 && news.length === 1 ? editOf(olds[0] as Token, news[0] as Token).kinds : undefined;
    let edit = { from, to: from + was.length, was, now, at, kinds, isLoose: !kinds };
    [from, at] = [edit.to, at + now.length];
    if (was === now) return;
    for (let last; (last = edits.at(-1)) && (last.isLoose || edit.isLoose); edits.pop()) {
      const gap = before?.slice(last.to, edit.from) ?? '';
      if (!JOINER.test(gap)) break;
      const sides = { was: last.was + gap + edit.was, now: after?.slice(last.at, at) ?? '' };
      edit = { ...last, ...sides, to: edit.to, kinds: undefined, isLoose: true };
    }
    edits.push(edit);
  };
  for (const hunk of hunks) {
    const olds = hunk.before.map((index) => older[index] as Token);
    const news = hunk.after.map((index) => newer[index] as Token);
    if (!hunk.same) pass(olds, news);
    else for (const [index, old] of olds.entries()) pass([old], [news[index] as Token]);
  }
  return edits;
}

export const wholeEdit = (was: string, now: string): Edit => ({ from: 0, to: was.length, was, now, at: 0 });

/** Where two lines or values differ, token by token. */
export function* editsOf(before: string, after: string, tokenizer: Tokenizer): Work<Edit[]> {
  if ([before, after].some((text) => text.length > LONGEST_VALUE && BASE64.test(text.slice(0, LONGEST_VALUE))))
    return [wholeEdit(before, after)];
  const [start, end] = sharedEnds(before, after);
  if (before.length + after.length - 2 * (start + end) > LONGEST_TOKENIZED) {
    const [was, now] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
    return [{ from: start, to: start + was.length, was, now, at: start }];
  }
  const older = yield* tokenizer.tokens(before, start, before.length - end);
  const newer = yield* tokenizer.tokens(after, start, after.length - end);
  const edits: Edit[] = [];
  let isInStep = older.length === newer.length;
  for (let index = 0; isInStep && index < older.length; index++) {
    const [old, fresh] = [older[index], newer[index]] as [Token, Token];
    if (old.text !== fresh.text) edits.push(editOf(old, fresh));
    isInStep = old.text === fresh.text || (old.kind !== 'mark' && fresh.kind !== 'mark');
    if (isDue()) yield;
  }
  return isInStep ? edits : alignedEdits([before, after], [older, newer], start);
}

/** A span of the older text, with those of the edits that lie in it. */
export function applyEdits(text: string, from: number, to: number, edits: Pick<Edit, 'from' | 'to' | 'now'>[]): string {
  let [result, position] = ['', from];
  for (const edit of edits) {
    result += text.slice(position, edit.from) + edit.now;
    position = edit.to;
  }
  return result + text.slice(position, to);
}
