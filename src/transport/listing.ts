import { ConnectionError, messageOf } from '../model/errors.js';
import { oneLine } from '../model/format.js';
import { isObject, stringifyJson } from '../model/json.js';
import type { JsonObject } from '../model/types.js';
import { LIST_METHODS, type Listing, type ListKind } from './types.js';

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
  let cursor: string | undefined;
  try {
    do {
      const page = await fetchPage(cursor === undefined ? {} : { cursor });
      const items = page[kind];
      if (!Array.isArray(items)) {
        throw new ConnectionError('invalid-response', `The server's reply to ${method} has no "${kind}" array.`);
      }
      for (const item of items) {
        if (isObject(item) && typeof item[KEYS[kind]] === 'string') listing.items.push(item);
        else
          listing.faults.push(
            `The server listed an entry with no "${KEYS[kind]}": ${oneLine(stringifyJson(item), 80)}`,
          );
      }
      if (typeof page.ttlMs === 'number') listing.ttlMs = Math.min(page.ttlMs, listing.ttlMs ?? Infinity);
      // An empty string is a cursor like any other.
      cursor = typeof page.nextCursor === 'string' ? page.nextCursor : undefined;
      if (cursor === undefined) break;
      if (cursors.has(cursor))
        throw new Error(`The server repeated the cursor ${JSON.stringify(oneLine(cursor, 40))}.`);
      if (cursors.add(cursor).size >= MAX_PAGES) throw new Error(`The limit is ${MAX_PAGES} pages.`);
    } while (cursor !== undefined);
  } catch (error) {
    if (!cursors.size) throw error;
    listing.faults.push(`The list may be incomplete. ${messageOf(error)}`);
  }
  return listing;
}
