// The package's index would bring its JSON and line differs along.
import { diffArrays } from 'diff/lib/diff/array.js';

const MAX_EDITS = 500;

/** A run of items from two lists, as their indexes. Unless it is `same`, one side may be longer or empty. */
export interface Hunk {
  same: boolean;
  before: number[];
  after: number[];
}

/** Splits two lists into runs that are equal and runs that differ. Past `maxEdits`, the lists are one differing run. */
export function hunksOf<A, B>(
  before: readonly A[],
  after: readonly B[],
  isEqual: (a: A, b: B) => boolean = Object.is,
  maxEdits = MAX_EDITS,
): Hunk[] {
  const [left, right] = [[...before.keys()], [...after.keys()]];
  const comparator = (i: number, j: number): boolean => isEqual(before[i] as A, after[j] as B);
  const changes = diffArrays(left, right, { comparator, maxEditLength: maxEdits });
  if (!changes) return [{ same: false, before: left, after: right }];
  const hunks: Hunk[] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of changes) {
    const same = !added && !removed;
    const last = !same && hunks.at(-1)?.same === false ? hunks.pop() : undefined;
    hunks.push({
      same,
      before: [...(last?.before ?? []), ...(added ? [] : left.slice(i, (i += count)))],
      after: [...(last?.after ?? []), ...(removed ? [] : right.slice(j, (j += count)))],
    });
  }
  return hunks;
}

/** The indexes of corresponding items. An item that was added or removed has no partner. */
export function pairsOf<A, B>(before: A[], after: B[], isEqual: (a: A, b: B) => boolean): [number?, number?][] {
  return hunksOf(before, after, isEqual).flatMap((hunk) =>
    Array.from({ length: Math.max(hunk.before.length, hunk.after.length) }, (_, n): [number?, number?] => [
      hunk.before[n],
      hunk.after[n],
    ]),
  );
}
