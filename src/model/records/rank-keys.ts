// Making and checking the keys that `ranking.ts` sorts by.
import { generateKeyBetween } from 'fractional-indexing';
import type { Ranked } from './ranking.js';

const JITTER_BITS = 20;

/** A rank between two others. It is random in its last digits, so that two browsers rarely mint the same one. */
function rankBetween(after: string | null, before: string | null): string {
  let rank = generateKeyBetween(after, before);
  let low = rank;
  let high = generateKeyBetween(rank, before);
  for (let bit = 0; bit < JITTER_BITS; bit++) {
    rank = generateKeyBetween(low, high);
    if (Math.random() < 0.5) low = rank;
    else high = rank;
  }
  return rank;
}

/**
 * The new ranks that put `id` at `index` among `others`, which are sorted. That is one rank, unless the
 * neighbours tie (a file may give two records one priority): then the tied records after it move too.
 */
export function ranksForMove(id: string, index: number, others: Ranked[]): Map<string, string> {
  let after = others[index - 1]?.rank ?? null;
  const following = others.slice(index);
  const tied = following.filter(({ rank }) => rank === after);
  const before = following[tied.length]?.rank ?? null;
  const ranks = new Map<string, string>();
  for (const moved of [id, ...tied.map((record) => record.id)]) ranks.set(moved, (after = rankBetween(after, before)));
  return ranks;
}

export function isRank(rank: string): boolean {
  try {
    return /^[a-z0-9]+$/i.test(rank) && generateKeyBetween(rank, null) > rank;
  } catch {
    return false; // The library has no check of its own, other than throwing.
  }
}
