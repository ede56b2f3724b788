import pMap from 'p-map';
import { isLost, buildRecord } from '../model/records/record.js';
import { readNote } from '../model/records/proposal.js';
import { blankReview, NO_REVIEW } from '../model/records/review.js';
import { Backend, gather, MAX_GATHERED, PARALLEL_REQUESTS } from '../model/source/backend.js';
import type { HistorySource } from '../model/source/history-source.js';
import type { Reported } from '../model/source/replies.js';
import { messageOf } from '../util/errors.js';
import { iso } from '../util/format.js';
import { aName, Fields } from '../util/json/fields.js';
import { type ServedRecord, servedText } from './records-file/served.js';

/** Shorter than the agent's own limit, so that it hears which side was slow. */
const TIMEOUT_MS = 15_000;
const HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' };

export type RecordsSource = Pick<HistorySource, 'listCalls' | 'getCall' | 'saveProposal'>;

const refusal = (status: number, error: string, headers = {}): Response =>
  new Response(JSON.stringify({ error }), { status, headers: { ...HEADERS, ...headers } });

function recordOf(reported: Reported): ServedRecord {
  const { call, review: { rank, author, ...said } = NO_REVIEW, proposal } = reported;
  const blank = blankReview(call);
  const changedAt = { rating: call.startedAt, comment: call.startedAt, rank: call.startedAt };
  const record = buildRecord(reported, reported, { ...blank, ...said, rank: rank ?? blank.rank, changedAt }, 0);
  const open = said.rating === 'bad' ? proposal : undefined;
  return { ...record, author, proposal: open && { note: open.note, testId: open.testId, proposedAt: open.proposedAt } };
}

async function flags(backend: Backend, signal: AbortSignal): Promise<string> {
  const filter = { rating: 'bad' } as const;
  const { items, hasMore } = await gather((cursor) => backend.listCalls({ filter, cursor, signal }), MAX_GATHERED);
  const stray = items.find(({ review }) => review?.rating !== 'bad');
  if (stray)
    throw new Error(`The source's listCalls was asked for flags, and gave "${stray.call.id}" without a bad review.`);
  const whole = async (listed: Reported): Promise<Reported | undefined> =>
    isLost(listed) ? backend.getCall(listed.call.id) : listed;
  const unique = new Map(items.map((listed) => [listed.call.id, listed])).values();
  const found = await pMap(unique, whole, { concurrency: PARALLEL_REQUESTS, signal });
  return servedText(
    found.flatMap((one) => (one?.review?.rating === 'bad' ? recordOf(one) : [])),
    hasMore,
  );
}

async function rated(backend: Backend, id: string): Promise<string> {
  const found = await backend.getCall(id);
  return servedText(found?.review?.rating ? [recordOf(found)] : []);
}

async function propose(backend: Backend, request: Request): Promise<Response> {
  if (!backend.source.saveProposal)
    return refusal(501, 'This backend takes no proposals: its source has no saveProposal.');
  // Another site's form cannot send this type, so a cookie alone is not enough to post.
  if (!/^application\/json\b/i.test(request.headers.get('content-type') ?? ''))
    return refusal(415, 'A proposal must be sent as application/json.');
  let given: { id: string; note: string; testId?: string };
  try {
    const fields = new Fields(await request.json(), '');
    given = { id: fields.required('id', aName), note: readNote(fields), testId: fields.optional('testId', aName) };
  } catch (error) {
    return refusal(400, `${messageOf(error)}.`);
  }
  const { id, ...proposal } = given;
  const found = await backend.getCall(id);
  if (!found) return refusal(404, 'There is no such call.');
  if (found.review?.rating !== 'bad') return refusal(409, 'That call is not flagged.');
  await backend.saveProposal(id, { ...proposal, proposedAt: iso(Date.now()) });
  return new Response('{"ok":true}', { headers: HEADERS });
}

/**
 * A handler for `agent --records`: GET gives a source's flags as a records file, and POST takes a proposal. It checks
 * no credentials, so call it behind your own check, with the caller's source.
 */
export function serveRecords(source: RecordsSource): (request: Request) => Promise<Response> {
  for (const name of ['listCalls', 'getCall'] as const)
    if (typeof source?.[name] !== 'function') throw new TypeError(`source.${name} must be a function.`);
  return async (request) => {
    const backend = new Backend(source as HistorySource, { timeoutMs: () => TIMEOUT_MS });
    try {
      if (request.method === 'POST') return await propose(backend, request);
      if (request.method !== 'GET') return refusal(405, 'Use GET or POST.', { allow: 'GET, POST' });
      const id = new URL(request.url).searchParams.get('id');
      return new Response(await (id ? rated(backend, id) : flags(backend, request.signal)), { headers: HEADERS });
    } catch (error) {
      return refusal(502, messageOf(error));
    } finally {
      backend.close();
    }
  };
}
