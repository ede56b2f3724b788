import { hunksOf } from '../../../util/text/diff.js';
import { isDue, type Work } from '../../../util/work.js';

/** How the items of a list are recognised. Hashes only guide the pairing: what is paired is then compared in full. */
export interface Likeness<T> {
  exact(item: T): number;
  /** Equal for items that differ only in what looks like an id or a time. */
  masked(item: T): number;
  /** Its values or words. One that a single item on each side has is taken for their key. */
  features(item: T, limit: number): number[];
  /** Lines are known by most of their words, and may have moved even if their ids changed. */
  isText?: boolean;
}

/** An item's index on each side, or -1 on the side that lacks it. */
export type Pair = [from: number, to: number];

/** Items with no partner yet, between two pairs that are in order. */
type Gap = [from: number[], to: number[]];

/** Keeps one search for the shortest edit to some milliseconds. */
const EDIT_STEPS = 2_000_000;
const MAX_EDITS = 150;
const MAX_FEATURES = 1_000_000;
const [ABSENT, REPEATED] = [0, -1];

/** For each newer hash that each side has once, its index on the older side. Else -1. */
function* uniqueMatches(older: ArrayLike<number>, newer: ArrayLike<number>): Work<Int32Array> {
  // A table of fixed size, since a `Map` stops the page each time that it doubles. Its indexes count from 1.
  const size = 2 * older.length + 1;
  const [olds, news] = [new Int32Array(size), new Int32Array(size)];
  const slotOf = (hash = 0): number => {
    let slot = hash % size;
    while (olds[slot] !== ABSENT && older[Math.abs(olds[slot] ?? 0) - 1] !== hash) slot = (slot + 1) % size;
    return slot;
  };
  for (let from = 0; from < older.length; from++) {
    const slot = slotOf(older[from]);
    olds[slot] = olds[slot] === ABSENT ? from + 1 : -(from + 1);
    if (isDue()) yield;
  }
  const matches = new Int32Array(newer.length).fill(-1);
  for (let to = 0; to < newer.length; to++) {
    const slot = slotOf(newer[to]);
    const [from = 0, earlier = 0] = [olds[slot], news[slot]];
    if (from > 0 && earlier === ABSENT) matches[to] = from - 1;
    if (earlier > 0) matches[earlier - 1] = -1;
    if (from > 0) news[slot] = earlier === ABSENT ? to + 1 : REPEATED;
    if (isDue()) yield;
  }
  return matches;
}

/** The newer indexes of the longest run of pairs in which both sides rise. */
function* longestRise(partners: Int32Array): Work<number[]> {
  const tails: number[] = [];
  const previous = new Int32Array(partners.length);
  for (let to = 0; to < partners.length; to++) {
    const from = partners[to] as number;
    if (from < 0) continue;
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((partners[tails[middle] as number] as number) < from) low = middle + 1;
      else high = middle;
    }
    previous[to] = tails[low - 1] ?? -1;
    tails[low] = to;
    if (isDue()) yield;
  }
  const rise: number[] = [];
  for (let to = tails.at(-1) ?? -1; to >= 0; to = previous[to] ?? -1) rise.push(to);
  return rise.reverse();
}

/** Finds which item of an older list each item of a newer one continues, by ever looser likeness. */
class Pairing<T> {
  /** For each newer item, the index of its older partner, or -1. */
  readonly partners: Int32Array;
  private readonly isTaken: Uint8Array;

  constructor(
    private readonly older: T[],
    private readonly newer: T[],
    private readonly likeness: Likeness<T>,
  ) {
    this.partners = new Int32Array(newer.length).fill(-1);
    this.isTaken = new Uint8Array(older.length);
  }

  *run(): Work<void> {
    const { exact, masked, isText } = this.likeness;
    const all = this.unpaired();
    const matches = yield* uniqueMatches(...(yield* this.hashes(all, exact)));
    for (const [to, from] of matches.entries()) if (from >= 0) this.pair(from, to);
    yield* this.pairByKey();
    for (const gap of yield* this.gaps()) yield* this.pairInOrder(gap, exact);
    yield* this.pairAnywhere(exact);
    for (const gap of yield* this.gaps()) yield* this.pairInOrder(gap, masked);
    if (isText) yield* this.pairAnywhere(masked);

    const left = this.unpaired();
    if (
      all[0].length === all[1].length &&
      this.partners.filter((from, to) => from >= 0 && from !== to).length <= left[1].length
    ) {
      // Random values match by chance, and a few such matches prove no move.
      return this.pairInTurn(all);
    }
    const hasMoves = (yield* longestRise(this.partners)).length < this.newer.length - left[1].length;
    for (const gap of hasMoves && left[0].length === left[1].length ? [left] : yield* this.gaps()) this.pairInTurn(gap);
  }

  /** Every item in the newer order. One that was removed comes after the item that it followed. */
  *steps(): Generator<Pair> {
    const { partners, isTaken } = this;
    function* removedAfter(from: number): Generator<Pair> {
      while (isTaken[++from] === 0) yield [from, -1];
    }
    yield* removedAfter(-1);
    for (const [to, from] of partners.entries()) {
      yield [from, to];
      if (from >= 0) yield* removedAfter(from);
    }
  }

  private pair(from: number, to: number): void {
    this.partners[to] = from;
    this.isTaken[from] = 1;
  }

  private unpaired(from = 0, fromEnd = this.older.length, to = 0, toEnd = this.newer.length): Gap {
    const gap: Gap = [[], []];
    for (; from < fromEnd; from++) if (!this.isTaken[from]) gap[0].push(from);
    for (; to < toEnd; to++) if (this.partners[to] === -1) gap[1].push(to);
    return gap;
  }

  private *gaps(): Work<Gap[]> {
    const gaps: Gap[] = [];
    let [from, to] = [0, 0];
    for (const toEnd of [...(yield* longestRise(this.partners)), this.newer.length]) {
      const fromEnd = this.partners[toEnd] ?? this.older.length;
      if (from < fromEnd && to < toEnd) gaps.push(this.unpaired(from, fromEnd, to, toEnd));
      [from, to] = [fromEnd + 1, toEnd + 1];
    }
    return gaps.filter((gap) => gap[0].length && gap[1].length);
  }

  private *hashes(gap: Gap, hash: (item: T) => number): Work<[Float64Array, Float64Array]> {
    const sides = gap.map(({ length }) => new Float64Array(length)) as [Float64Array, Float64Array];
    for (const [side, items] of [this.older, this.newer].entries()) {
      for (const [n, index] of (gap[side] ?? []).entries()) {
        (sides[side] as Float64Array)[n] = hash(items[index] as T);
        if (isDue(10)) yield;
      }
    }
    return sides;
  }

  /** Each item takes the one with which it shares the most keys. In a tie, the one in its own place, then the first key. */
  private *pairByKey(): Work<void> {
    const gap = this.unpaired();
    if (!gap[0].length || !gap[1].length) return;
    const limit = Math.min(50, Math.ceil(MAX_FEATURES / (gap[0].length + gap[1].length)));
    const featuresOf = (item: T | undefined): number[] => this.likeness.features(item as T, limit);
    const sides: { hashes: number[]; owners: number[] }[] = [];
    for (const [side, items] of [this.older, this.newer].entries()) {
      const [hashes, owners]: [number[], number[]] = [[], []];
      for (const index of gap[side] ?? []) {
        for (const hash of new Set(featuresOf(items[index]))) owners[hashes.push(hash) - 1] = index;
        if (isDue(limit)) yield;
      }
      sides.push({ hashes, owners });
    }
    const [olds, news] = sides as [(typeof sides)[0], (typeof sides)[0]];
    const matches = yield* uniqueMatches(olds.hashes, news.hashes);
    const candidates: { from: number; to: number; votes: number }[] = [];
    for (const [n, match] of matches.entries()) {
      const [from, to] = [olds.owners[match], news.owners[n] as number];
      if (from === undefined) continue;
      let known = candidates.length - 1;
      while (candidates[known]?.to === to && candidates[known]?.from !== from) known--;
      if (candidates[known]?.to === to) (candidates[known] as { votes: number }).votes++;
      else candidates.push({ from, to, votes: from === to ? 1.5 : 1 });
      if (isDue()) yield;
    }
    for (const { from, to } of candidates.sort((a, b) => b.votes - a.votes)) {
      if (isDue(5)) yield;
      if (this.isTaken[from] || this.partners[to] !== -1) continue;
      if (!this.likeness.isText || shareMost(featuresOf(this.older[from]), featuresOf(this.newer[to])))
        this.pair(from, to);
    }
  }

  private *pairInOrder(gap: Gap, hash: (item: T) => number): Work<void> {
    const [before, after] = yield* this.hashes(gap, hash);
    const pairAt = (from: number, to: number): void => this.pair(gap[0][from] as number, gap[1][to] as number);
    let [start, fromEnd, toEnd] = [0, before.length, after.length];
    for (; start < fromEnd && start < toEnd && before[start] === after[start]; start++) pairAt(start, start);
    while (start < fromEnd && start < toEnd && before[fromEnd - 1] === after[toEnd - 1]) pairAt(--fromEnd, --toEnd);
    const size = fromEnd + toEnd - 2 * start;
    if (start === fromEnd || start === toEnd || size * 10 > EDIT_STEPS) return;
    const maxEdits = Math.min(MAX_EDITS, Math.floor(EDIT_STEPS / size));
    for (const hunk of hunksOf(
      [...before.slice(start, fromEnd)],
      [...after.slice(start, toEnd)],
      Object.is,
      maxEdits,
    )) {
      if (hunk.same) for (const [n, from] of hunk.before.entries()) pairAt(start + from, start + (hunk.after[n] ?? 0));
    }
    if (isDue(size * 10)) yield;
  }

  private *pairAnywhere(hash: (item: T) => number): Work<void> {
    const gap = this.unpaired();
    if (!gap[0].length || !gap[1].length) return;
    const [before, after] = yield* this.hashes(gap, hash);
    const waiting = new Map<number | undefined, number[]>();
    for (let n = before.length - 1; n >= 0; n--) {
      if (!waiting.get(before[n])?.push(n)) waiting.set(before[n], [n]);
      if (isDue()) yield;
    }
    for (const [n, to] of gap[1].entries()) {
      const from = gap[0][waiting.get(after[n])?.pop() ?? -1];
      if (from !== undefined) this.pair(from, to);
      if (isDue()) yield;
    }
  }

  private pairInTurn([froms, tos]: Gap): void {
    for (const [n, to] of tos.slice(0, froms.length).entries()) this.pair(froms[n] as number, to);
  }
}

function shareMost(a: number[], b: number[]): boolean {
  const others = new Set(b);
  return 2 * a.filter((feature) => others.has(feature)).length >= Math.max(a.length, b.length);
}

/** Finds which item became which, so that one inserted item is one difference, and so is a new order. */
export function* pairUp<T>(
  older: T[],
  newer: T[],
  likeness: Likeness<T>,
): Work<{ steps: Iterable<Pair>; order: ArrayLike<number> }> {
  if (older.length === 1 && newer.length === 1) return { steps: [[0, 0]], order: [0] };
  const pairing = new Pairing(older, newer, likeness);
  yield* pairing.run();
  return { steps: pairing.steps(), order: pairing.partners.filter((from) => from >= 0) };
}
