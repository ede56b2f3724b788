import { generateKeyBetween } from 'fractional-indexing';
import type { Rating } from '../types.js';
import { compare } from '../../util/compare.js';

export interface Ranked {
  id: string;
  server: string;
  toolName: string;
  rating: Rating | null;
  rank: string;
  createdAt: number | string;
}

export function byRank(a: Ranked, b: Ranked): number {
  return compare(a.rank, b.rank) || compare(a.createdAt, b.createdAt) || compare(a.id, b.id);
}

/** Each flagged record's priority: from 1, without gaps, among one tool's records on one server. */
export function priorities(records: Ranked[]): Map<string, number> {
  const counts = new Map<string, number>();
  const result = new Map<string, number>();
  for (const record of records.filter(({ rating }) => rating === 'bad').sort(byRank)) {
    const group = JSON.stringify([record.server, record.toolName]);
    const priority = (counts.get(group) ?? 0) + 1;
    counts.set(group, priority);
    result.set(record.id, priority);
  }
  return result;
}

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
export function placeAt(id: string, index: number, others: Ranked[]): Map<string, string> {
  let after = others[index - 1]?.rank ?? null;
  const following = others.slice(index);
  const tied = following.filter(({ rank }) => rank === after);
  const before = following[tied.length]?.rank ?? null;
  const ranks = new Map<string, string>();
  for (const moved of [id, ...tied.map((record) => record.id)]) ranks.set(moved, (after = rankBetween(after, before)));
  return ranks;
}

/** The rank of a record that has only a priority. One without a priority goes last. */
export function rankForPriority(priority: number): string {
  const last = 999_999;
  // "f" announces six digits in the library's key format.
  return `f${String(priority >= 1 ? Math.min(Math.round(priority), last) : last).padStart(6, '0')}`;
}

export function isRank(rank: string): boolean {
  try {
    return /^[a-z0-9]+$/i.test(rank) && generateKeyBetween(rank, null) > rank;
  } catch {
    return false; // The library has no check of its own, other than throwing.
  }
}
