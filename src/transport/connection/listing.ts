import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { oneLine } from '../../util/format.js';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { LIST_METHODS, type Listing, type ListKind } from '../types.js';

const MAX_PAGES = 10_000;
const KEYS: Record<ListKind, string> = {
  tools: 'name',
  prompts: 'name',
  resources: 'uri',
  resourceTemplates: 'uriTemplate',
};

/** Reads every page of a list. A fault after the first page ends the list, and keeps what came before. */
export async function listAll(
  kind: ListKind,
  fetchPage: (params: JsonObject) => Promise<JsonObject>,
): Promise<Listing> {
  const method = LIST_METHODS[kind];
  const listing: Listing = { items: [], faults: [] };
  const cursors = new Set<string>();
  const pages: unknown[] = [];
  let cursor: string | undefined;
  try {
    do {
      const page = await fetchPage(cursor === undefined ? {} : { cursor });
      const items = page[kind];
      if (!Array.isArray(items)) {
        throw new ConnectionError('invalid-response', `The server's reply to ${method} has no "${kind}" array.`);
      }
      const { nextCursor } = page;
      const repeats = typeof nextCursor === 'string' && cursors.has(nextCursor);
      // A server that ends its list with an empty cursor starts over when it is given one.
      const isEcho = repeats && pages.some((earlier) => stringifyJson(earlier) === stringifyJson(items));
      if (isEcho && cursor === '') break;
      pages.push(items);
      for (const item of isEcho ? [] : items) {
        if (isObject(item) && typeof item[KEYS[kind]] === 'string') listing.items.push(item);
        else
          listing.faults.push(
            `The server listed an entry with no "${KEYS[kind]}": ${oneLine(stringifyJson(item), 80)}`,
          );
      }
      if (typeof page.ttlMs === 'number') listing.ttlMs = Math.min(page.ttlMs, listing.ttlMs ?? Infinity);
      // An empty string is a cursor like any other.
      if (nextCursor === undefined || nextCursor === null) break;
      if (typeof nextCursor !== 'string') throw new Error('The server sent a "nextCursor" that is not a string.');
      cursor = nextCursor;
      if (repeats) throw new Error(`The server repeated the cursor ${JSON.stringify(oneLine(cursor, 40))}.`);
      if (cursors.add(cursor).size >= MAX_PAGES) throw new Error(`The limit is ${MAX_PAGES} pages.`);
    } while (cursor !== undefined);
  } catch (error) {
    if (!pages.length) throw error;
    listing.faults.push(`The list may be incomplete. ${messageOf(error)}`);
  }
  return listing;
}
