import { buildCall } from '../calls/call.js';
import { outputOf } from '../calls/content.js';
import { notesOf } from '../calls/outcome.js';
import { iso } from '../../util/format.js';
import { isObject, parseJson, type JsonObject } from '../../util/json/json.js';
import { compare } from './ranking.js';
import { blankReview } from './review.js';
import { resultOf, resultTextOf } from './run-text.js';
import type { Call, CallError, CallWithBody, InspectorRecord, RecordOutput, Review } from '../types.js';

function extrasOf(result: unknown): JsonObject | undefined {
  if (!isObject(result)) return result === undefined ? undefined : { result };
  const { content, structuredContent, isError, ...extras } = result;
  if (content !== undefined && !Array.isArray(content)) extras.content = content;
  return Object.keys(extras).length ? extras : undefined;
}

/** Without the keys that have no value, so that a record equals itself after a trip through JSON. */
function defined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

export function outputOfCall({ call, body }: CallWithBody): RecordOutput {
  const result = body.result === undefined ? undefined : parseJson(body.result);
  const run: RecordOutput = defined({
    ...outputOf(result),
    resultExtras: extrasOf(result),
    isError: call.status === 'failed',
    status: call.status,
    failure: call.failure,
    error: body.error === undefined ? undefined : (parseJson(body.error) as CallError),
    annotations: call.annotations,
    durationMs: call.durationMs,
    tokens: call.tokens,
    ...notesOf(body),
  });
  return body.result === undefined || resultTextOf(run) === body.result ? run : { ...run, resultText: body.result };
}

type ReviewPart = Pick<InspectorRecord, 'rating' | 'comment' | 'priority' | 'rank' | 'changedAt'>;

export function reviewPart({ rating, comment, rank, changedAt }: Review, priority: number): ReviewPart {
  const times = { rating: iso(changedAt.rating), comment: iso(changedAt.comment), rank: iso(changedAt.rank) };
  return { rating, comment, priority, rank, changedAt: times };
}

/** A records file may hold a rerun without the first output. */
export function isLost({ call, body }: CallWithBody): boolean {
  return call.status === 'completed' && body.result === undefined;
}

export function buildRecord(
  first: CallWithBody,
  latest: CallWithBody,
  review: Review | undefined,
  priority: number,
): InspectorRecord {
  const { id, server, toolName, startedAt } = first.call;
  const rerun = latest.call.id !== id;
  return defined({
    id,
    server,
    toolName,
    input: first.body.input,
    ...outputOfCall(latest),
    createdAt: iso(startedAt),
    lastRunAt: rerun ? iso(latest.call.startedAt) : null,
    runId: rerun ? latest.call.id : undefined,
    first: rerun && !isLost(first) ? outputOfCall(first) : undefined,
    ...reviewPart(review ?? blankReview(first.call), priority),
  });
}

export function reviewOf(record: InspectorRecord): Review {
  const { id, server, toolName, rating, comment, rank, changedAt } = record;
  const times = {
    rating: Date.parse(changedAt.rating),
    comment: Date.parse(changedAt.comment),
    rank: Date.parse(changedAt.rank),
  };
  return { id, server, toolName, createdAt: Date.parse(record.createdAt), rating, comment, rank, changedAt: times };
}

export function latestCallId({ id, runId, lastRunAt }: InspectorRecord): string {
  return lastRunAt === null ? id : (runId ?? `${id}@${lastRunAt}`);
}

/** The reverse of `buildRecord`: the first call, then the latest rerun if there is one. */
export function callsOf(record: InspectorRecord): CallWithBody[] {
  const { id, server, toolName, input } = record;
  const build = (run: RecordOutput | undefined, callId: string, time: string): CallWithBody => {
    const start = { id: callId, server, toolName, input, annotations: run?.annotations, startedAt: Date.parse(time) };
    const end = run ? { ...run, result: resultOf(run) } : { status: 'completed' as const, tokens: 0 };
    return buildCall(callId === id ? start : { ...start, rerunOf: id }, end);
  };
  if (record.lastRunAt === null) return [build(record, id, record.createdAt)];
  return [build(record.first, id, record.createdAt), build(record, latestCallId(record), record.lastRunAt)];
}

/** Orders reruns the same way in every browser. */
export function byStart(a: Call, b: Call): number {
  return a.startedAt - b.startedAt || compare(a.id, b.id);
}
