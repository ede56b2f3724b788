import { recordIdOf } from '../../../model/calls/call.js';
import { type CallFilter, matchesFacets, spanOf } from '../../../model/calls/call-filter.js';
import type { Measure } from '../../../model/calls/measure.js';
import { declaredHints } from '../../../model/definitions/hints.js';
import type { Review } from '../../../model/types.js';
import { reviewsOf } from '../call-search.js';
import type { Database } from '../database.js';
import { hiddenIds, startingWith } from '../records.js';
import type { Digest, ReadTransaction, StoredCall, OrderRange } from '../schema.js';
import { readPage } from './ranges.js';

const CALLS_PER_PAGE = 1000;

/** The fields that many calls of a digest share, which are stored once. */
type SharedFields = Omit<Measure, 'id' | 'rerunOf' | 'startedAt' | 'durationMs' | 'tokens'>;
type Row = [kind: number, id: string, startedAt: number, durationMs: number | null, tokens: number, rerunOf?: string];

export function digestOf(stretch: OrderRange, calls: StoredCall[], reviews: Map<string, Review>): Digest {
  const kinds = new Map<string, number>();
  const rows = calls.map((call): Row => {
    const { sessionId, server, toolName, definition, status, tokensExact } = call;
    const annotations = Object.fromEntries(declaredHints(call.annotations).map((hint) => [hint, true]));
    const { rating } = reviews.get(recordIdOf(call)) ?? {};
    const kind: SharedFields = { sessionId, server, toolName, definition, status, tokensExact, annotations, rating };
    const key = JSON.stringify(kind);
    const index = kinds.get(key) ?? kinds.size;
    kinds.set(key, index);
    const row = [index, call.id, call.startedAt, call.durationMs, call.tokens] as const;
    return call.rerunOf ? [...row, call.rerunOf] : [...row];
  });
  // As text, which parses several times faster than IndexedDB clones objects.
  return { stretch, json: `[[${[...kinds.keys()].join()}],${JSON.stringify(rows)}]` };
}

function metricsIn({ json }: Digest): Measure[] {
  const [kinds, rows] = JSON.parse(json) as [SharedFields[], Row[]];
  return rows.map(([kind, id, startedAt, durationMs, tokens, rerunOf]) => {
    const { sessionId, server, toolName, definition, status, tokensExact, annotations, rating } = kinds[
      kind
    ] as SharedFields;
    const own = { id, rerunOf, startedAt, durationMs, tokens };
    return Object.assign(own, { sessionId, server, toolName, definition, status, tokensExact, annotations, rating });
  });
}

/** Filters calls. A digest has its calls' ratings; those of other calls are looked up. */
async function filterCalls(
  tx: ReadTransaction,
  calls: (Measure | StoredCall)[],
  filter: CallFilter,
): Promise<Measure[]> {
  const stored = filter.rating ? calls.filter((call) => 'order' in call) : [];
  const [hidden, reviews] = await Promise.all([hiddenIds(tx), reviewsOf(tx, stored)]);
  const matches = matchesFacets(filter);
  return calls.filter((call) => {
    const id = call.rerunOf ?? call.id;
    return !hidden.has(id) && matches(call, 'order' in call ? reviews.get(id)?.rating : call.rating);
  });
}

export async function readMetrics(db: Database, filter: CallFilter): Promise<Measure[]> {
  const { session } = filter;
  if (session) {
    const ofSmallSession = await db.read(async (tx) => {
      const calls = await tx
        .objectStore('calls')
        .index('session')
        .getAll(startingWith(session), CALLS_PER_PAGE * 2);
      return calls.length < CALLS_PER_PAGE * 2 ? filterCalls(tx, calls, filter) : undefined;
    });
    if (ofSmallSession) return ofSmallSession;
  }
  const [from, to] = spanOf(filter);
  const pages: Measure[][] = [];
  const read = async (tx: ReadTransaction, after: number): Promise<number | undefined> => {
    const found: Measure[][] = [];
    const next = await readPage<Digest>(tx, [after, -from], {
      summaries: (range, count) => tx.objectStore('digests').getAll(range, count),
      onSummary: (digest) => found.push(metricsIn(digest)) > 0,
      onCalls: (calls) => found.push(calls),
      callsPerPage: CALLS_PER_PAGE,
    });
    pages.push(await filterCalls(tx, ([] as Measure[]).concat(...found), filter));
    return next;
  };
  for (let after: number | undefined = -to; after !== undefined;) {
    const start: number = after;
    after = await db.read((tx) => read(tx, start));
  }
  return ([] as Measure[]).concat(...pages);
}
