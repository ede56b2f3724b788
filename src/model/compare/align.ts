import { hunksOf } from '../../util/diff.js';
import { isDue, type Work } from '../../util/work.js';

/** Keeps one search for the shortest edit to some milliseconds. */
const EDIT_STEPS = 200_000;
const MAX_EDITS = 150;

/** A hash for each item of the older list, and for each of the newer. */
export type Hashes = [before: ArrayLike<number>, after: ArrayLike<number>];

/** Items that have no partner yet, between two that have. The ends are exclusive. */
export interface Gap {
  from: number;
  fromEnd: number;
  to: number;
  toEnd: number;
}

export type Pair = [from: number, to: number];

/** The longest run of pairs in which both sides rise. The pairs come with `to` rising. */
function* longestRise(pairs: Pair[]): Work<Pair[]> {
  const tails: number[] = [];
  const previous = new Int32Array(pairs.length);
  const fromAt = (index = 0): number => pairs[index]?.[0] ?? 0;
  for (let index = 0; index < pairs.length; index++) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (fromAt(tails[middle]) < fromAt(index)) low = middle + 1;
      else high = middle;
    }
    previous[index] = tails[low - 1] ?? -1;
    tails[low] = index;
    if (isDue()) yield;
  }
  const rise: Pair[] = [];
  for (let index = tails.at(-1) ?? -1; index >= 0; index = previous[index] ?? -1) rise.push(pairs[index] as Pair);
  return rise.reverse();
}

const [ABSENT, REPEATED] = [0, -1];

/** Pairs the items that are found once on each side, as a patience diff does. */
export function* uniquePairs([before, after]: Hashes, { from, fromEnd, to, toEnd }: Gap): Work<Pair[]> {
  // A table of fixed size, since a `Map` stops the page each time that it doubles. Places count from 1.
  const size = 2 * (fromEnd - from) + 1;
  const hashes = new Float64Array(size);
  const older = new Int32Array(size);
  const newer = new Int32Array(size);
  const slotOf = (hash = 0): number => {
    let slot = hash % size;
    while (older[slot] !== ABSENT && hashes[slot] !== hash) slot = (slot + 1) % size;
    return slot;
  };
  for (let at = from; at < fromEnd; at++) {
    const slot = slotOf(before[at]);
    hashes[slot] = before[at] ?? 0;
    older[slot] = older[slot] === ABSENT ? at + 1 : REPEATED;
    if (isDue()) yield;
  }
  for (let at = to; at < toEnd; at++) {
    const slot = slotOf(after[at]);
    if (older[slot] !== ABSENT) newer[slot] = newer[slot] === ABSENT ? at + 1 : REPEATED;
    if (isDue()) yield;
  }
  const pairs: Pair[] = [];
  for (let at = to; at < toEnd; at++) {
    const slot = slotOf(after[at]);
    const place = older[slot] ?? ABSENT;
    if (place > 0 && newer[slot] !== REPEATED) pairs.push([place - 1, at]);
    if (isDue()) yield;
  }
  return yield* longestRise(pairs);
}

/** Pairs repeated items too. It gives up on lists that are far apart. */
function* shortestEditPairs([before, after]: Hashes, { from, fromEnd, to, toEnd }: Gap): Work<Pair[]> {
  const size = fromEnd - from + toEnd - to;
  const maxEditLength = Math.min(MAX_EDITS, Math.floor((EDIT_STEPS * 10) / size));
  if (size <= 2 || size > EDIT_STEPS) return [];
  const slice = (hashes: ArrayLike<number>, start: number, end: number): number[] =>
    Array.prototype.slice.call(hashes, start, end);
  const hunks = hunksOf(slice(before, from, fromEnd), slice(after, to, toEnd), Object.is, maxEditLength);
  if (isDue(size * 10)) yield;
  return hunks.flatMap((hunk) => (hunk.same ? hunk.before.map((at, n): Pair => [from + at, to + hunk.after[n]!]) : []));
}

export function pairsInOrder({ from, fromEnd, to, toEnd }: Gap): Pair[] {
  return Array.from({ length: Math.min(fromEnd - from, toEnd - to) }, (_, offset) => [from + offset, to + offset]);
}

/** Finds which item of an older list each item of a newer one continues, by ever looser likeness. */
export class Alignment {
  /** For each newer item, the index of its older partner, or -1. */
  readonly partners: Int32Array;
  private gaps: Gap[];

  constructor(
    private readonly beforeLength: number,
    afterLength: number,
  ) {
    this.partners = new Int32Array(afterLength).fill(-1);
    this.gaps = [{ from: 0, fromEnd: beforeLength, to: 0, toEnd: afterLength }];
  }

  /**
   * Pairs equal items. `exact` tells items apart by their UUIDs, which last in some lists.
   * `masked` leaves those out, for the lists in which they are fresh.
   */
  *pairEqual(exact: Hashes, masked: Hashes): Work<void> {
    yield* this.pairEnds(exact);
    yield* this.pairBy((gap) => uniquePairs(exact, gap));
    yield* this.pairEnds(masked);
    yield* this.pairBy((gap) => uniquePairs(masked, gap));
    yield* this.pairEnds(masked);
    yield* this.pairBy((gap) => shortestEditPairs(masked, gap));
  }

  /** Takes the pairs that `find` gives for each gap. They must rise on both sides. */
  *pairBy(find: (gap: Gap) => Work<Pair[]>): Work<void> {
    const left: Gap[] = [];
    for (const gap of this.gaps) {
      let { from, to } = gap;
      if (from === gap.fromEnd || to === gap.toEnd) continue;
      for (const [fromEnd, toEnd] of yield* find(gap)) {
        if (from < fromEnd && to < toEnd) left.push({ from, fromEnd, to, toEnd });
        this.partners[toEnd] = fromEnd;
        from = fromEnd + 1;
        to = toEnd + 1;
        if (isDue()) yield;
      }
      left.push({ ...gap, from, to });
    }
    this.gaps = left;
  }

  /** Every item in order: a pair, or -1 in place of the partner of one that was removed or added. */
  *steps(): Generator<Pair> {
    const { partners } = this;
    let [from, to] = [0, 0];
    for (let next = 0; next <= partners.length; next++) {
      const partner = partners[next] ?? this.beforeLength;
      if (partner < 0) continue;
      // What is left in a gap is paired by position.
      while (from < partner || to < next) yield [from < partner ? from++ : -1, to < next ? to++ : -1];
      if (next < partners.length) yield [from++, to++];
    }
  }

  private *pairEnds([before, after]: Hashes): Work<void> {
    for (const gap of this.gaps) {
      const isOpen = (): boolean => gap.from < gap.fromEnd && gap.to < gap.toEnd;
      while (isOpen() && before[gap.from] === after[gap.to]) this.partners[gap.to++] = gap.from++;
      while (isOpen() && before[gap.fromEnd - 1] === after[gap.toEnd - 1]) this.partners[--gap.toEnd] = --gap.fromEnd;
      if (isDue()) yield;
    }
  }
}

export function areEqual([before, after]: Hashes): boolean {
  if (before.length !== after.length) return false;
  for (let index = 0; index < before.length; index++) if (before[index] !== after[index]) return false;
  return true;
}
