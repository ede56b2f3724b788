import { buildCall } from '../calls/call.js';
import { outputOf } from '../calls/content.js';
import { errorOf } from '../calls/outcome.js';
import { iso } from '../../util/format.js';
import { isObject, parseJson, type JsonObject } from '../../util/json/json.js';
import { isAnswer, judgedByTime, judgedIdOf } from './judged.js';
import { blankReview } from './review.js';
import { resultOf, resultTextOf } from './result-text.js';
import type { CallWithBody, InspectorRecord, JudgedOutput, RecordOutput, Review } from '../types.js';
import { contextOf, notesOf } from '../calls/call-codec.js';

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
  const answer: RecordOutput = defined({
    ...outputOf(result),
    resultExtras: extrasOf(result),
    isError: call.status === 'failed',
    status: call.status,
    failure: call.failure,
    error: errorOf(body),
    resultMissing: isLost({ call, body }) || undefined,
    ...contextOf(call),
    durationMs: call.durationMs,
    tokens: call.tokens,
    ...notesOf(body),
    roots: body.replies?.roots,
  });
  return body.result === undefined || resultTextOf(answer) === body.result
    ? answer
    : { ...answer, resultText: body.result };
}

type ReviewPart = Pick<InspectorRecord, 'rating' | 'comment' | 'priority' | 'rank' | 'changedAt'>;

export function reviewPart({ rating, comment, rank, changedAt }: Review, priority: number): ReviewPart {
  const times = { rating: iso(changedAt.rating), comment: iso(changedAt.comment), rank: iso(changedAt.rank) };
  return { rating, comment, priority, rank, changedAt: times };
}

/** Whether the answer is missing: a host did not record it, or a records file holds a rerun without the first output. */
export function isLost({ call, body }: CallWithBody): boolean {
  return isAnswer(call) && body.result === undefined && body.error === undefined;
}

/** The `judged` field. It is left out when the record's times identify the rated call, as they nearly always do. */
function judgedPart(calls: CallWithBody[], review?: Review, other?: CallWithBody): JudgedOutput | undefined {
  if (!review?.rating) return undefined;
  const judged = calls.find(({ call }) => call.id === judgedIdOf(review)) ?? other;
  const implied = judgedByTime(
    calls.map(({ call }) => call),
    review.changedAt.rating,
  );
  if (!judged || judged.call.id === implied?.id) return undefined;
  const { id, startedAt } = judged.call;
  return { callId: id, startedAt: iso(startedAt), ratedAt: iso(review.changedAt.rating), ...outputOfCall(judged) };
}

/** @param judged The call that the rating is about, when that is neither of the others. */
export function buildRecord(
  first: CallWithBody,
  latest: CallWithBody,
  review: Review | undefined,
  priority: number,
  judged?: CallWithBody,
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
    judged: judgedPart([first, latest], review, judged),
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
  const createdAt = Date.parse(record.createdAt);
  return { id, server, toolName, createdAt, rating, judgedId: judgedCallId(record), comment, rank, changedAt: times };
}

export function latestCallId({ id, runId, lastRunAt }: InspectorRecord): string {
  return lastRunAt === null ? id : (runId ?? `${id}@${lastRunAt}`);
}

/** `judged`, unless it is stale: an older release leaves it in place when it changes the rating. */
export const namedJudged = ({ judged, changedAt }: InspectorRecord): JudgedOutput | undefined =>
  judged?.ratedAt === changedAt.rating ? judged : undefined;

export function judgedCallId(record: InspectorRecord): string {
  const { id, lastRunAt, status, durationMs, changedAt } = record;
  const named = namedJudged(record);
  if (named || lastRunAt === null) return named?.callId ?? id;
  const first = { id, startedAt: Date.parse(record.createdAt), durationMs: 0, status: 'completed' as const };
  const latest = { id: latestCallId(record), startedAt: Date.parse(lastRunAt), durationMs, status };
  return judgedByTime([first, latest], Date.parse(changedAt.rating))?.id ?? id;
}

export function callOf(
  record: Pick<InspectorRecord, 'id' | 'server' | 'toolName' | 'input'>,
  answer: RecordOutput | undefined,
  callId: string,
  time: string,
): CallWithBody {
  const { id, server, toolName, input } = record;
  const start = { id: callId, server, toolName, input, ...contextOf(answer ?? {}), startedAt: Date.parse(time) };
  const replies = answer?.roots === undefined ? undefined : { roots: answer.roots };
  const end = answer ? { ...answer, result: resultOf(answer), replies } : { status: 'completed' as const, tokens: 0 };
  return buildCall(callId === id ? start : { ...start, rerunOf: id }, end);
}

/** The reverse of `buildRecord`: the first call, then the latest rerun if there is one. */
export function callsOf(record: InspectorRecord): CallWithBody[] {
  const { id, first, createdAt, lastRunAt } = record;
  if (lastRunAt === null) return [callOf(record, record, id, createdAt)];
  return [callOf(record, first, id, createdAt), callOf(record, record, latestCallId(record), lastRunAt)];
}

/** The call that the rating is about. None for an unrated record, or when a file left that output out. */
export function judgedCallOf(record: InspectorRecord): CallWithBody | undefined {
  if (!record.rating) return undefined;
  const [named, id] = [namedJudged(record), judgedCallId(record)];
  const judged = named
    ? callOf(record, named, id, named.startedAt)
    : callsOf(record).find(({ call }) => call.id === id);
  return judged && !isLost(judged) ? judged : undefined;
}
