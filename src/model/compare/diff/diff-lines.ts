import { isDue, type Work } from '../../../util/work.js';
import type { Difference, Span } from '../difference.js';
import { type Edit, editsOf, wholeEdit } from './edits.js';
import { hashOf, mix, sampleHash } from './hash.js';
import { type Likeness, pairUp } from './pairing.js';
import type { Position } from '../position.js';
import { type Tokenizer, UUID_PATTERN, wordsIn } from '../tokens.js';

/** One place where two answers differ. */
export interface Finding extends Pick<Difference, 'kind' | 'before' | 'after' | 'isText' | 'line' | 'isBinary'> {
  position: Position;
  /** Under which evidence of it is kept. It says what differs there too, as in `data.rows order`. */
  address: string;
  /** For a value or a line that changed. */
  edits?: Edit[];
  /** For a new order or other bytes: what tells one from another. */
  value?: string;
  /** For a new order of lines: those of the older text that it concerns. */
  lines?: Span;
  /** Its name in the user's rules, if that is not its field. */
  name?: string;
  isEcho?: boolean;
}

export interface Sink {
  tokenizer: Tokenizer;
  /** A server sends its structured content again in its blocks. */
  stage?: 'structured' | 'blocks';
  /** JSON in a string is compared as any other text. */
  keepsStrings?: boolean;
  add(finding: Finding): Work<void>;
}

/** How many keys or positions tell of a new order. */
const ORDER_SHOWN = 20;
const VARYING = new RegExp(
  String.raw`${UUID_PATTERN}|\d[\d-]*[T ]?\d*:\d\d[\d:.]*|\b\d[\d.]* ?m?s\b|(?<![^\W_])(?=[^\W_]{0,40}\d)[^\W_]{6,}`,
  'g',
);

/** A text without what looks like an id or a time. It guides the pairing, and decides nothing. */
export const masked = (text: string): string => text.replace(VARYING, '#');

const LINES: Likeness<string> = {
  // Two short timings are often equal by chance.
  exact: (line) => sampleHash(line.length < 500 ? line.replace(/\b\d[\d.]* ?ms\b/g, '#') : line),
  masked: (line) => hashOf(masked(line.slice(0, 500))),
  features: (line, limit) =>
    wordsIn(masked(line.slice(0, 500)))
      .slice(0, limit)
      .map((word) => hashOf(word)),
  isText: true,
};

/** @param tokenizer Left out for a number or a boolean, which is one token. */
export function* textFinding(
  position: Position,
  address: string,
  [before, after]: [string, string],
  tokenizer?: Tokenizer,
): Work<Finding> {
  const edits = tokenizer ? yield* editsOf(before, after, tokenizer) : [wholeEdit(before, after)];
  return { position, address, kind: 'changed', before, after, edits };
}

/**
 * The finding for a new order, if it is one.
 * @param order The older index of each item that both sides have, in the newer order.
 */
export function reordering(
  position: Position,
  order: ArrayLike<number>,
  label: (from: number) => string,
): Finding | undefined {
  let isRising = true;
  for (let n = 1; isRising && n < order.length; n++) isRising = (order[n - 1] as number) < (order[n] as number);
  if (isRising) return undefined;
  const after = Int32Array.from(order);
  const before = after.toSorted();
  const start = before.findIndex((from, n) => from !== after[n]);
  const list = (froms: Int32Array): string =>
    [...(start ? ['…'] : []), ...Array.from(froms.subarray(start, start + ORDER_SHOWN), label)].join(', ') +
    (froms.length > start + ORDER_SHOWN ? ', …' : '');
  const sides = { before: list(before), after: list(after), value: String(after.reduce(mix, 1)) };
  return {
    position,
    address: `${position.address} order`,
    name: `${position.field} order`,
    kind: 'reordered',
    ...sides,
  };
}

/** The runs of `order` within which lines moved. */
function* movedRuns(order: ArrayLike<number>): Generator<Int32Array> {
  const after = Int32Array.from(order);
  const before = after.toSorted();
  for (let [start, n, greatest] = [0, 0, -1]; n < after.length; n++) {
    greatest = Math.max(greatest, after[n] as number);
    if (greatest !== before[n]) continue;
    if (n > start) yield after.subarray(start, n + 1);
    start = n + 1;
  }
}

/** A run of lines with their like on both sides, since some items of a shuffled list stay in place by chance. */
function listAround(lines: string[], run: Int32Array): Span {
  const punctuationOf = (index: number): string | undefined =>
    lines[index]?.trim() ? lines[index].slice(0, 200).replace(/[\p{L}\p{N} ]+/gu, 'w') : undefined;
  let [from, to] = [run.reduce((a, b) => Math.min(a, b)), run.reduce((a, b) => Math.max(a, b)) + 1];
  const [first = '', last = ''] = [punctuationOf(from), punctuationOf(to - 1)];
  while (punctuationOf(from - 1) === first) from--;
  while (punctuationOf(to) === last) to++;
  return [from, to];
}

function* linesOf(text: string): Work<string[]> {
  const lines: string[] = [];
  for (let start = 0, end; start <= text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    if (lines.push(text.slice(start, end)) && isDue()) yield;
  }
  return lines;
}

/** Compares by lines. Added or removed lines that follow each other are one finding. */
export function* diffLines([before, after]: [string, string], position: Position, sink: Sink): Work<void> {
  const [older, newer] = [yield* linesOf(before), yield* linesOf(after)];
  const { steps, order } = yield* pairUp(older, newer, LINES);
  let lines: Span = [0, 0];
  for (const run of movedRuns(order)) {
    if ((run[0] as number) >= lines[1]) lines = listAround(older, run);
    yield* sink.add({ ...(reordering(position, run, (from) => `line ${from + 1}`) as Finding), lines });
  }

  let block: { kind: 'added' | 'removed'; line: number; texts: string[] } | undefined;
  function* endBlock(): Work<void> {
    if (!block) return;
    const { kind, line, texts } = block;
    const side = { [kind === 'added' ? 'after' : 'before']: texts.join('\n') };
    block = undefined;
    yield* sink.add({ position, address: `${position.address} ${kind}`, kind, line, isText: true, ...side });
  }
  let line = 1;
  for (const [from, to] of steps) {
    const [old, fresh] = [older[from], newer[to]];
    const kind = old === undefined ? 'added' : fresh === undefined ? 'removed' : undefined;
    if (kind !== block?.kind) yield* endBlock();
    if (kind) (block ??= { kind, line, texts: [] }).texts.push(old ?? fresh ?? '');
    else if (old !== fresh) {
      const finding = yield* textFinding(
        position,
        `${position.address}:${from}`,
        [old ?? '', fresh ?? ''],
        sink.tokenizer,
      );
      yield* sink.add({ ...finding, line, isText: true });
    }
    if (fresh !== undefined) line++;
    if (isDue()) yield;
  }
  yield* endBlock();
}
