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

/** The rank of a new flag whose peers are unknown. It sorts after every earlier one, since "m" announces 13 digits. */
export const rankAt = (time: number): string => `m${String(time).padStart(13, '0')}`;

/** The rank of a record that has only a priority. One without a priority goes last. */
export function rankForPriority(priority: number): string {
  const last = 999_999;
  // "f" announces six digits in the library's key format.
  return `f${String(priority >= 1 ? Math.min(Math.round(priority), last) : last).padStart(6, '0')}`;
}
