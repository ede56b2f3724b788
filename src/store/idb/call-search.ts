import { recordIdOf } from '../../model/calls/call.js';
import { type CallFilter, matchesFacets, matchesText, spanOf } from '../../model/calls/call-filter.js';
import { compare } from '../../model/records/ranking.js';
import type { Body } from '../../model/types.js';
import type { CallPage } from '../reader.js';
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
async function keepMatching(tx: Reading, calls: StoredCall[], filter: CallFilter): Promise<StoredCall[]> {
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

const cursorAfter = (call: StoredCall | undefined): string | undefined => call && JSON.stringify([call.order, call.id]);

export async function findCalls(tx: Reading, filter: CallFilter, cursor?: string): Promise<CallPage> {
  const { session, tool, server, status, rating, hint, search } = filter;
  const [from, to] = spanOf(filter);
  if (from >= to) return { ids: [] };
  const [indexName, prefix] = session
    ? (['session', [session]] as const)
    : tool
      ? (['tool', [tool]] as const)
      : (['order', []] as const);
  const indexSuffices = !(session && tool) && !(server || status || rating || hint || search);
  const after = cursor ? (JSON.parse(cursor) as IDBValidKey[]) : [-to, []];
  // An array sorts after any id.
  const range = IDBKeyRange.bound([...prefix, ...after], [...prefix, -from, []], true);
  const index = tx.objectStore('calls').index(indexName);
  if (indexSuffices && !(await hiddenIds(tx)).size) {
    const ids = await index.getAllKeys(range, cursor ? KEY_PAGE : FIRST_PAGE);
    const lastId = ids.at(-1);
    return { ids, cursor: cursorAfter(lastId === undefined ? undefined : await tx.objectStore('calls').get(lastId)) };
  }
  const page = await index.getAll(range, cursor ? CALL_PAGE : FIRST_PAGE);
  const calls = search ? withinBytes(page) : page;
  return { ids: (await keepMatching(tx, calls, filter)).map(({ id }) => id), cursor: cursorAfter(calls.at(-1)) };
}

export async function matchCalls(tx: Reading, ids: string[], filter: CallFilter): Promise<string[]> {
  const calls = await Promise.all(ids.map((id) => tx.objectStore('calls').get(id)));
  const matching = await keepMatching(tx, calls.filter(isPresent), filter);
  return matching.sort((a, b) => a.order - b.order || compare(a.id, b.id)).map(({ id }) => id);
}

export async function toolNames(tx: Reading): Promise<string[]> {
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
