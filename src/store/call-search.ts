import { recordIdOf } from '../model/call.js';
import { type CallFilter, matchesFacets, matchesText } from '../model/call-filter.js';
import type { Database } from './database.js';
import { hiddenIds } from './records.js';
import type { Reading, StoredCall } from './schema.js';

/** The first page is small, so that rows show at once whatever the store holds. */
const FIRST_PAGE = 100;
const KEY_PAGE = 10_000;
/** A page is read in one task, so this bounds how long a key press can wait. */
const CALL_PAGE = 250;
/** The most body text that a search holds at once. */
const SEARCH_BYTES = 4e6;

/** Those of `calls` that pass the filter and are not hidden, in the same order. */
export async function keepMatching(tx: Reading, calls: StoredCall[], filter: CallFilter): Promise<StoredCall[]> {
  const hidden = await hiddenIds(tx);
  const reviews = tx.objectStore('reviews');
  // Few records have a review, so asking for those that do beats asking for each.
  const reviewed = new Set(filter.rating || filter.search ? await reviews.getAllKeys() : []);
  const matches = async (call: StoredCall): Promise<boolean> => {
    const id = recordIdOf(call);
    const review = reviewed.has(id) ? await reviews.get(id) : undefined;
    if (hidden.has(id) || !matchesFacets(call, review, filter)) return false;
    return !filter.search || matchesText(await tx.objectStore('bodies').get(call.id), review, filter.search);
  };
  const verdicts = await Promise.all(calls.map(matches));
  return calls.filter((_call, index) => verdicts[index]);
}

function withinBytes(calls: StoredCall[]): StoredCall[] {
  let size = 0;
  return calls.filter((call) => (size += call.size) - call.size < SEARCH_BYTES);
}

/** The ids of matching calls, newest first, a page at a time. Each page is its own short transaction. */
export async function* findCalls(db: Database, filter: CallFilter): AsyncGenerator<string[]> {
  const { session, tool, ...rest } = filter;
  const [indexName, prefix] = session
    ? (['session', [session]] as const)
    : tool
      ? (['tool', [tool]] as const)
      : (['order', []] as const);
  const indexSuffices = !(session && tool) && !Object.values(rest).some(Boolean);
  let last: StoredCall | undefined;
  do {
    const range = IDBKeyRange.bound(last ? [...prefix, last.order, last.id] : [...prefix], [...prefix, []], true);
    const isFirst = !last;
    yield await db.read(async (tx) => {
      const index = tx.objectStore('calls').index(indexName);
      if (indexSuffices && !(await hiddenIds(tx)).size) {
        const ids = await index.getAllKeys(range, isFirst ? FIRST_PAGE : KEY_PAGE);
        const lastId = ids.at(-1);
        last = lastId === undefined ? undefined : await tx.objectStore('calls').get(lastId);
        return ids;
      }
      const page = await index.getAll(range, isFirst ? FIRST_PAGE : CALL_PAGE);
      const calls = filter.search ? withinBytes(page) : page;
      last = calls.at(-1);
      return (await keepMatching(tx, calls, filter)).map(({ id }) => id);
    });
  } while (last);
}
