import { recordIdOf } from '../../model/calls/call.js';
import { type CallFilter, matchesFacets, spanOf } from '../../model/calls/call-filter.js';
import type { Review } from '../../model/types.js';
import type { CallPage } from '../reader.js';
import { hiddenIds, isPresent } from './records.js';
import type { ReadTransaction, StoredCall } from './schema.js';
import { compare } from '../../util/compare.js';

/** The first page is small, so that rows show at once whatever the store holds. */
const FIRST_PAGE = 100;
const KEY_PAGE = 10_000;
/** A page is read in one task, so this bounds how long a key press can wait. */
const CALL_PAGE = 250;

/** The reviews of these calls' records, by id. */
export async function reviewsOf(tx: ReadTransaction, calls: StoredCall[]): Promise<Map<string, Review>> {
  const store = tx.objectStore('reviews');
  // Few records have a review, so asking for those that do beats asking for each.
  const reviewed = new Set(calls.length ? await store.getAllKeys() : []);
  const ids = calls.map(recordIdOf).filter((id) => reviewed.has(id));
  const found = await Promise.all(ids.map((id) => store.get(id)));
  return new Map(found.filter(isPresent).map((review) => [review.id, review]));
}

/** The matching calls that are not hidden, in the same order. Ignores `filter.search`. */
export async function keepMatching(
  tx: ReadTransaction,
  calls: StoredCall[],
  filter: CallFilter,
): Promise<StoredCall[]> {
  const [hidden, reviews] = await Promise.all([hiddenIds(tx), reviewsOf(tx, filter.rating ? calls : [])]);
  const matches = matchesFacets(filter);
  return calls.filter((call) => !hidden.has(recordIdOf(call)) && matches(call, reviews.get(recordIdOf(call))?.rating));
}

const cursorAfter = (call: StoredCall | undefined): string | undefined => call && JSON.stringify([call.order, call.id]);

/** For a filter without a search. */
export async function findCalls(tx: ReadTransaction, filter: CallFilter, cursor?: string): Promise<CallPage> {
  const { session, tool, server, status, rating, hint, meta } = filter;
  const [from, to] = spanOf(filter);
  if (from >= to) return { ids: [] };
  const [indexName, prefix] = session
    ? (['session', [session]] as const)
    : tool
      ? (['tool', [tool]] as const)
      : (['order', []] as const);
  const indexSuffices = !(session && tool) && !(server || status || rating || hint || meta);
  const after = cursor ? (JSON.parse(cursor) as IDBValidKey[]) : [-to, []];
  // An array sorts after any id.
  const range = IDBKeyRange.bound([...prefix, ...after], [...prefix, -from, []], true);
  const index = tx.objectStore('calls').index(indexName);
  if (indexSuffices && !(await hiddenIds(tx)).size) {
    const ids = await index.getAllKeys(range, cursor ? KEY_PAGE : FIRST_PAGE);
    const lastId = ids.at(-1);
    return { ids, cursor: cursorAfter(lastId === undefined ? undefined : await tx.objectStore('calls').get(lastId)) };
  }
  const calls = await index.getAll(range, cursor ? CALL_PAGE : FIRST_PAGE);
  return { ids: (await keepMatching(tx, calls, filter)).map(({ id }) => id), cursor: cursorAfter(calls.at(-1)) };
}

export async function matchCalls(tx: ReadTransaction, ids: string[], filter: CallFilter): Promise<StoredCall[]> {
  const calls = await Promise.all(ids.map((id) => tx.objectStore('calls').get(id)));
  const matching = await keepMatching(tx, calls.filter(isPresent), filter);
  return matching.sort((a, b) => a.order - b.order || compare(a.id, b.id));
}

export async function toolNames(tx: ReadTransaction): Promise<string[]> {
  const names: string[] = [];
  let cursor = await tx.objectStore('calls').index('tool').openKeyCursor();
  while (cursor) {
    const [name] = cursor.key;
    names.push(name);
    // Jumps past this tool's calls, however many there are.
    cursor = await cursor.continue([name, Infinity, '']);
  }
  return names;
}
