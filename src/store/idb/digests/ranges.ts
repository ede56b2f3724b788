import type { ReadTransaction, StoredCall, OrderRange } from '../schema.js';

// Reading 100,000 rows takes seconds, so ranges of calls have stored summaries: see docs/architecture.md.

/** Fewer calls than this get no digest, and are read directly. */
export const MIN_DIGEST_CALLS = 100;
const SUMMARIES_PER_PAGE = 20;

/** The calls whose order is over `after` and at most `last`. Past `limit`, only those that tie with the last one. */
export async function callsIn(tx: ReadTransaction, [after, last]: OrderRange, limit: number): Promise<StoredCall[]> {
  if (after >= last) return [];
  const index = tx.objectStore('calls').index('order');
  const calls = await index.getAll(IDBKeyRange.bound([after, []], [last, []]), limit);
  const end = calls[limit - 1];
  return end ? calls.concat(await index.getAll(IDBKeyRange.bound([end.order, end.id], [end.order, []], true))) : calls;
}

export interface PageVisitor<Summary> {
  /** The stored summaries in a range of keys. */
  summaries(range: IDBKeyRange, count: number): Promise<Summary[]>;
  /** Returns false to end the page. */
  onSummary(summary: Summary): boolean;
  /** Calls that no summary covers. */
  onCalls(calls: StoredCall[]): void;
  callsPerPage: number;
}

/** Reads one page of a range, newest first. Returns the `order` after which the next page starts, if there is one. */
export async function readPage<Summary extends { stretch: OrderRange }>(
  tx: ReadTransaction,
  [start, last]: OrderRange,
  { summaries, onSummary, onCalls, callsPerPage }: PageVisitor<Summary>,
): Promise<number | undefined> {
  if (start >= last) return undefined;
  const found = await summaries(IDBKeyRange.bound([start], [last]), SUMMARIES_PER_PAGE);
  let after = start;
  for (const summary of found.length < SUMMARIES_PER_PAGE ? [...found, undefined] : found) {
    const gap = await callsIn(tx, [after, summary?.stretch[0] ?? last], callsPerPage);
    onCalls(gap);
    if (gap.length >= callsPerPage) return gap.at(-1)?.order;
    if (!summary) return undefined;
    after = summary.stretch[1];
    if (!onSummary(summary)) break;
  }
  return after;
}
