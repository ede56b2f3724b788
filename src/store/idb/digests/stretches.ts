import type { Reading, StoredCall, Stretch } from '../schema.js';

// Reading 100,000 rows takes seconds, so stretches of the calls are also kept in brief: see docs/architecture.md.

/** A gap of fewer calls is read as it is. */
export const MIN_STRETCH = 100;
const STRETCHES_PER_PAGE = 20;

/** The calls whose order is over `after` and at most `last`. Past `limit`, only those that tie with the last one. */
export async function callsIn(tx: Reading, [after, last]: Stretch, limit: number): Promise<StoredCall[]> {
  if (after >= last) return [];
  const index = tx.objectStore('calls').index('order');
  const calls = await index.getAll(IDBKeyRange.bound([after, []], [last, []]), limit);
  const end = calls[limit - 1];
  return end ? calls.concat(await index.getAll(IDBKeyRange.bound([end.order, end.id], [end.order, []], true))) : calls;
}

export interface Reader<Brief> {
  /** The stored briefs in a range of keys. */
  briefs(range: IDBKeyRange, count: number): Promise<Brief[]>;
  /** Returns false to end the page. */
  onBrief(brief: Brief): boolean;
  /** Calls that no brief covers. */
  onCalls(calls: StoredCall[]): void;
  callsPerPage: number;
}

/** Reads a page of a span of orders, newest first. Gives the order that the next page begins after, if there is one. */
export async function readPage<Brief extends { stretch: Stretch }>(
  tx: Reading,
  [start, last]: Stretch,
  { briefs, onBrief, onCalls, callsPerPage }: Reader<Brief>,
): Promise<number | undefined> {
  if (start >= last) return undefined;
  const found = await briefs(IDBKeyRange.bound([start], [last]), STRETCHES_PER_PAGE);
  let after = start;
  for (const brief of found.length < STRETCHES_PER_PAGE ? [...found, undefined] : found) {
    const gap = await callsIn(tx, [after, brief?.stretch[0] ?? last], callsPerPage);
    onCalls(gap);
    if (gap.length >= callsPerPage) return gap.at(-1)?.order;
    if (!brief) return undefined;
    after = brief.stretch[1];
    if (!onBrief(brief)) break;
  }
  return after;
}
