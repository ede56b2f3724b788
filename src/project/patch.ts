import { isDue, type Work } from '../util/work.js';
import type { Patch } from './project-files.js';

/** The patch between two texts that are given in pieces. It reuses whole pieces only. */
export function* makePatch(before: readonly string[], after: readonly string[]): Work<Patch> {
  const indexOf = new Map<string, number>();
  const starts = [0];
  for (const [index, piece] of before.entries()) {
    indexOf.set(piece, index);
    starts.push((starts[index] ?? 0) + piece.length);
    if (isDue()) yield;
  }
  const patch: Patch = [];
  let next = 0;
  for (const piece of after) {
    const index = before[next] === piece ? next : indexOf.get(piece);
    const last = patch.at(-1);
    if (index === undefined) patch.push(piece);
    else {
      const from = starts[index] ?? 0;
      if (Array.isArray(last) && last[1] === from) last[1] += piece.length;
      else patch.push([from, from + piece.length]);
      next = index + 1;
    }
    if (isDue()) yield;
  }
  return patch;
}

export const applyPatch = (patch: Patch, text: string): string[] =>
  patch.map((part) => (typeof part === 'string' ? part : text.slice(...part)));
