import { memberOf, type JsonNode } from '../../util/json/tree.js';
import { isDue, type Work } from '../../util/work.js';
import { Alignment, areEqual, pairsInOrder, uniquePairs, type Gap, type Hashes, type Pair } from './align.js';
import type { Fingerprints } from './fingerprints.js';

/** How many of an item's members are tried as its id, and how many say how alike two items are. */
const ID_CANDIDATES = 6;
const MEMBERS_WEIGHED = 30;

/** An array's items, and the hashes of their tree. */
export interface Items {
  nodes: JsonNode[];
  prints: Fingerprints;
}

function* hashesOf({ nodes, prints }: Items, kind: 'exact' | 'masked'): Work<Float64Array> {
  const hashes = new Float64Array(nodes.length);
  for (let at = 0; at < nodes.length; at++) {
    hashes[at] = prints[kind][nodes[at]?.index ?? 0] ?? 0;
    if (isDue()) yield;
  }
  return hashes;
}

/** How many members the paired items have in common. */
function* likeness([older, newer]: [Items, Items], pairs: Pair[]): Work<number> {
  let shared = 0;
  for (const [from, to] of pairs) {
    const members = newer.nodes[to]?.children.slice(0, MEMBERS_WEIGHED) ?? [];
    for (const { key, index } of older.nodes[from]?.children.slice(0, MEMBERS_WEIGHED) ?? []) {
      const other = members.find((member) => member.key === key);
      if (other && newer.prints.masked[other.index] === older.prints.masked[index]) shared++;
    }
    if (isDue(members.length + 1)) yield;
  }
  return shared;
}

/** Pairs objects that have changed by the member that best serves as their id, if that beats their order. */
function* pairsById(sides: [Items, Items], gap: Gap): Work<Pair[]> {
  const { from, fromEnd, to, toEnd } = gap;
  const first = sides[0].nodes[from];
  if (first?.type !== 'object' || fromEnd - from + toEnd - to <= 2) return [];
  let best: Pair[] = [];
  let bestLikeness = yield* likeness(sides, pairsInOrder(gap));
  const scalars = first.children.filter(({ type }) => type === 'string' || type === 'literal');
  for (const { key = '' } of scalars.slice(0, ID_CANDIDATES)) {
    const ids = ({ nodes, prints }: Items, start: number, end: number): number[] =>
      nodes.slice(start, end).map((node) => prints.exact[memberOf(node, key)?.index ?? node.index] ?? 0);
    const hashes: Hashes = [ids(sides[0], from, fromEnd), ids(sides[1], to, toEnd)];
    const pairs = yield* uniquePairs(hashes, { from: 0, fromEnd: fromEnd - from, to: 0, toEnd: toEnd - to });
    for (const pair of pairs) [pair[0], pair[1]] = [pair[0] + from, pair[1] + to];
    const shared = yield* likeness(sides, pairs);
    if (shared > bestLikeness) [best, bestLikeness] = [pairs, shared];
  }
  return best;
}

/** The old position of each item, if the newer array holds just the older one's items. */
function* permutation([before, after]: Hashes): Work<number[] | undefined> {
  let balance = before.length - after.length;
  if (balance) return undefined;
  for (let at = 0; at < before.length; at++) balance ^= (before[at] ?? 0) ^ (after[at] ?? 0);
  if (balance) return undefined;
  const places = new Map<number | undefined, number[]>();
  for (let from = before.length - 1; from >= 0; from--) {
    if (!places.get(before[from])?.push(from)) places.set(before[from], [from]);
    if (isDue()) yield;
  }
  const order: number[] = [];
  for (let to = 0; to < after.length; to++) {
    const from = places.get(after[to])?.pop();
    if (from === undefined) return undefined;
    order.push(from);
    if (isDue()) yield;
  }
  return order;
}

export interface Pairing {
  steps: Iterable<Pair>;
  /** The old position of each item, when the items are the same but their order is not. */
  order?: number[];
}

/** Finds which item became which, so that one inserted item is one difference. */
export function* pairItems(sides: [Items, Items]): Work<Pairing> {
  const exact: Hashes = [yield* hashesOf(sides[0], 'exact'), yield* hashesOf(sides[1], 'exact')];
  const masked: Hashes = [yield* hashesOf(sides[0], 'masked'), yield* hashesOf(sides[1], 'masked')];
  const alignment = new Alignment(sides[0].nodes.length, sides[1].nodes.length);
  if (areEqual(exact)) return { steps: alignment.steps() };
  // Items that keep their UUIDs have moved, even if nothing else tells them apart.
  const order = (yield* permutation(exact)) ?? (areEqual(masked) ? undefined : yield* permutation(masked));
  if (order) return { order, steps: movedPairs(order) };
  yield* alignment.pairEqual(exact, masked);
  yield* alignment.pairBy((gap) => pairsById(sides, gap));
  return { steps: alignment.steps() };
}

function* movedPairs(order: number[]): Generator<Pair> {
  for (const [to, from] of order.entries()) yield [from, to];
}
