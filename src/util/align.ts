// The package's index would bring its JSON and line differs along.
import { diffArrays } from 'diff/lib/diff/array.js';

const MAX_EDITS = 500;

/** A stretch of two lists, as their indexes. Unless it is `same`, one side may be longer or empty. */
export interface Stretch {
  same: boolean;
  before: number[];
  after: number[];
}

/** Cuts two lists into the stretches where they agree and where they do not. Lists that differ widely are one stretch. */
export function stretchesOf<A, B>(before: A[], after: B[], agree: (a: A, b: B) => boolean): Stretch[] {
  const [left, right] = [[...before.keys()], [...after.keys()]];
  const comparator = (i: number, j: number): boolean => agree(before[i] as A, after[j] as B);
  const changes = diffArrays(left, right, { comparator, maxEditLength: MAX_EDITS });
  if (!changes) return [{ same: false, before: left, after: right }];
  const stretches: Stretch[] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of changes) {
    const same = !added && !removed;
    const last = !same && stretches.at(-1)?.same === false ? stretches.pop() : undefined;
    stretches.push({
      same,
      before: [...(last?.before ?? []), ...(added ? [] : left.slice(i, (i += count)))],
      after: [...(last?.after ?? []), ...(removed ? [] : right.slice(j, (j += count)))],
    });
  }
  return stretches;
}

/** The indexes of the items that stand for each other. An item that came or went has no partner. */
export function pairsOf<A, B>(before: A[], after: B[], agree: (a: A, b: B) => boolean): [number?, number?][] {
  return stretchesOf(before, after, agree).flatMap((stretch) =>
    Array.from({ length: Math.max(stretch.before.length, stretch.after.length) }, (_, n): [number?, number?] => [
      stretch.before[n],
      stretch.after[n],
    ]),
  );
}
