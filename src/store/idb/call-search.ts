import { recordIdOf } from '../../model/calls/call.js';
import { type CallFilter, matchesFacets, matchesText } from '../../model/calls/call-filter.js';
import type { Body } from '../../model/types.js';
import type { Database } from './database.js';
import { hiddenIds, isPresent } from './records.js';
import type { Reading, StoredCall } from './schema.js';

/** The first page is small, so that rows show at once whatever the store holds. */
const FIRST_PAGE = 100;
const KEY_PAGE = 10_000;
/** A page is read in one task, so this bounds how long a key press can wait. */
const CALL_PAGE = 250;
/** The most body text that a search holds at once. */
const SEARCH_BYTES = 4e6;

/** Our ids sort by time, so a page's bodies mostly lie side by side, and one read gets them all. */
async function bodiesOf(tx: Reading, calls: StoredCall[]): Promise<Map<string, Body>> {
  const store = tx.objectStore('bodies');
  const ids = calls.map(({ id }) => id).sort();
  const range = ids.length > 1 && IDBKeyRange.bound(ids[0], ids.at(-1));
  const isCompact = range && (await store.getAllKeys(range, ids.length + 1)).length <= ids.length;
  const bodies = await (isCompact ? store.getAll(range) : Promise.all(ids.map((id) => store.get(id))));
  return new Map(bodies.filter(isPresent).map((body) => [body.id, body]));
}

/** Those of `calls` that pass the filter and are not hidden, in the same order. */
export async function keepMatching(tx: Reading, calls: StoredCall[], filter: CallFilter): Promise<StoredCall[]> {
  const { rating, search } = filter;
  const hidden = await hiddenIds(tx);
  const store = tx.objectStore('reviews');
  // Few records have a review, so asking for those that do beats asking for each.
  const reviewed = new Set(rating || search ? await store.getAllKeys() : []);
  const found = await Promise.all(
    calls
      .map(recordIdOf)
      .filter((id) => reviewed.has(id))
      .map((id) => store.get(id)),
  );
  const reviews = new Map(found.map((review) => [review?.id, review]));
  const kept = calls.filter(
    (call) => !hidden.has(recordIdOf(call)) && matchesFacets(call, reviews.get(recordIdOf(call)), filter),
  );
  if (!search) return kept;
  const bodies = await bodiesOf(tx, kept);
  return kept.filter((call) => matchesText(bodies.get(call.id), reviews.get(recordIdOf(call)), search));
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
