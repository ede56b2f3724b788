import { recordIdOf } from '../../../model/calls/call.js';
import { type CallFilter, spanOf } from '../../../model/calls/call-filter.js';
import { searchableText, searchTerm } from '../../../model/calls/search-text.js';
import type { Review } from '../../../model/types.js';
import { mayContain, trigramsOf, signatureOf } from '../../../util/text/signature.js';
import type { CallPage } from '../../reader.js';
import { findCalls, keepMatching, reviewsOf } from '../call-search.js';
import { rowsOf } from '../many-rows.js';
import { isPresent } from '../records.js';
import type { ReadTransaction, Signatures, StoredCall, OrderRange } from '../schema.js';
import { readPage } from './ranges.js';

/** A page ends once it has this many calls to read. */
const CALLS_PER_PAGE = 250;
/** The body text that is read in one task, which bounds how long a key press can wait. */
const BATCH_BYTES = 500_000;
/** A larger body would match nearly every search, so it gets a signature that matches all, without being read. */
const MAX_SIGNED_BYTES = 1_000_000;
const MATCHES_ALL = Uint8Array.of(0xff);

/** Maps each call's searchable text through `read`. The results are by call id. */
async function readTexts<T>(
  tx: ReadTransaction,
  calls: StoredCall[],
  reviews: Map<string, Review>,
  read: (text: string) => T,
): Promise<Map<string, T>> {
  const found = new Map<string, T>();
  for (let from = 0, end = 0; from < calls.length; from = end) {
    for (let size = 0; end < calls.length && size < BATCH_BYTES; end++) size += calls[end]?.size ?? 0;
    const batch = calls.slice(from, end);
    const bodies = await rowsOf(
      tx,
      'bodies',
      batch.map(({ id }) => id),
    );
    for (const call of batch) {
      found.set(call.id, read(searchableText(call, bodies.get(call.id), reviews.get(recordIdOf(call))?.comment)));
    }
  }
  return found;
}

export async function signaturesOf(
  tx: ReadTransaction,
  stretch: OrderRange,
  calls: StoredCall[],
  reviews: Map<string, Review>,
): Promise<Signatures> {
  const small = calls.filter(({ size }) => size <= MAX_SIGNED_BYTES);
  const signed = await readTexts(tx, small, reviews, signatureOf);
  const signatures = calls.map(({ id }) => signed.get(id) ?? MATCHES_ALL);
  const sizes = Uint16Array.from(signatures, ({ length }) => length);
  const bytes = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
  signatures.reduce((start, signature) => (bytes.set(signature, start), start + signature.length), 0);
  return { stretch, ids: calls.map(({ id }) => id), sizes, bytes };
}

/** The ids of the calls that contain the text, in the same order. */
export async function idsContaining(tx: ReadTransaction, calls: StoredCall[], search: string): Promise<string[]> {
  const term = searchTerm(search);
  const holds = await readTexts(tx, calls, await reviewsOf(tx, calls), (text) => text.includes(term));
  return calls.map(({ id }) => id).filter((id) => holds.get(id));
}

/** A page of search results. It reads only the bodies whose signature may match, and those without a signature. */
export async function searchCalls(tx: ReadTransaction, filter: CallFilter, cursor?: string): Promise<CallPage> {
  const { search = '', ...facets } = filter;
  const pieces = trigramsOf(searchTerm(search));
  if (!searchTerm(search)) return findCalls(tx, facets, cursor);
  const [from, to] = spanOf(filter);
  const candidates: (string | StoredCall)[] = [];
  // A session's or a tool's own index tells which calls need no reading at all.
  const index = facets.session ? 'session' : facets.tool ? 'tool' : undefined;
  const after = cursor ? Number(cursor) : -to;
  const next = await readPage<Signatures>(tx, [after, -from], {
    summaries: (range, count) => tx.objectStore('signatures').getAll(range, count),
    onSummary({ ids, sizes, bytes }) {
      let start = 0;
      for (const [at, id] of ids.entries()) {
        const size = sizes[at] ?? 0;
        if (mayContain(bytes, start, size, pieces)) candidates.push(id);
        start += size;
      }
      return candidates.length < CALLS_PER_PAGE * (index ? 20 : 1);
    },
    onCalls: (calls) => candidates.push(...calls),
    callsPerPage: CALLS_PER_PAGE,
  });
  const key = facets.session || facets.tool || '';
  const range = IDBKeyRange.bound([key, after], [key, next ?? Infinity, []]);
  const store = tx.objectStore('calls');
  const indexed = index && candidates.length > 0 && new Set(await store.index(index).getAllKeys(range));
  const calls = await Promise.all(
    candidates.map(async (call) =>
      typeof call !== 'string' ? call : !indexed || indexed.has(call) ? store.get(call) : undefined,
    ),
  );
  const ids = await idsContaining(tx, await keepMatching(tx, calls.filter(isPresent), facets), search);
  return { ids, cursor: next?.toString() };
}
