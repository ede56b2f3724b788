import {
  aBoolean,
  aName,
  anAmount,
  anObject,
  aString,
  aTime,
  Fields,
  jsonText,
  oneOf,
} from '../../util/json/fields.js';
import type { JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { errorOf, outcomeOfReply } from './outcome.js';
import type {
  CallContext,
  CallEnd,
  CallError,
  CallNotes,
  CallStart,
  CallStatus,
  CallWithBody,
  Failure,
  HostReview,
  Rating,
  Session,
} from '../types.js';
import { contextOf, decodeEnd, decodeStart, encodeEnd, notesOf } from './call-codec.js';
import { isRank } from '../records/rank-keys.js';
import { iso } from '../../util/format.js';

/** A call from a host's own history. Exported calls have the same shape. Times are ISO strings. */
export interface ImportedCall extends CallContext, CallNotes {
  id: string;
  sessionId?: string;
  clientName?: string;
  server?: string;
  toolName: string;
  /** JSON text or an object. */
  input?: string | object;
  /** A `CallToolResult`. A call without one needs `error` or `status`. */
  result?: unknown;
  error?: CallError;
  /** Both follow from `result` or `error` when left out. */
  status?: CallStatus;
  failure?: Failure;
  startedAt: string;
  durationMs?: number | null;
  /** The host's own count. Left out, it is estimated. */
  tokens?: number;
  /** False says that `tokens` is an estimate. */
  tokensExact?: boolean;
  /** Left out, the session starts with its first call. */
  sessionStartedAt?: string;
  /** Null for a session that is still active. Left out, the session is closed. */
  sessionEndedAt?: string | null;
  /** The id of the call that this one ran again. */
  rerunOf?: string;
  /** An MCP App made it. */
  fromApp?: boolean;
  /** Null clears the review. When it is left out, the stored one is kept. */
  review?: { rating?: Rating | null; comment?: string | null; rank?: string | null; author?: string | null } | null;
  /** Your own facts, which `columns` can show. */
  meta?: JsonObject;
}

export interface CheckedCall {
  start: CallStart;
  end: CallEnd;
  clientName?: string;
  sessionStartedAt?: number;
  sessionEndedAt?: number | null;
  review?: HostReview;
}

function readReview(call: Fields): HostReview | undefined {
  if (call.raw.review === undefined) return undefined;
  const review = call.child('review');
  const rank = review?.optional('rank', aString);
  return {
    rating: review?.optional('rating', oneOf(['good', 'bad'] as const)) ?? null,
    comment: review?.optional('comment', aString) ?? '',
    rank: rank && isRank(rank) ? rank : undefined,
    author: review?.optional('author', aString),
  };
}

/** As plain JSON, so that a framework's proxy or a function in it cannot fail a whole batch. */
function readMeta(call: Fields): { meta: JsonObject } | undefined {
  const meta = call.optional('meta', anObject);
  return meta && { meta: JSON.parse(JSON.stringify(meta)) as JsonObject };
}

/** A host may leave out `status` and `failure`, which then follow from the result or the error. */
function readEnd(fields: Fields, source: JsonText | undefined): CallEnd {
  const { status, failure, ...given } = decodeEnd(fields, source);
  const tokens = fields.optional('tokens', anAmount);
  // Files that were exported before `tokensExact` hold our own estimates.
  const tokensExact = tokens !== undefined && (fields.optional('tokensExact', aBoolean) ?? !source);
  const end = { ...given, result: given.result ?? undefined, tokens, tokensExact };
  const isBare = end.result === undefined && !given.error;
  // A count of the input alone would pass for the whole call's.
  if (status && isBare)
    return { ...end, status, failure: status === 'failed' ? failure : undefined, tokens: tokens ?? 0 };
  const implied = outcomeOfReply(given);
  if (status && (status !== 'completed' || given.error)) {
    // Only a JSON-RPC error has a code. Any other may be a timeout, or a tool's.
    const shown = given.error && given.error.code === undefined ? undefined : implied.failure;
    return { ...end, status, failure: status === 'failed' ? (failure ?? shown) : undefined };
  }
  if (!given.error) fields.required('result', anObject);
  return { ...implied, ...end, error: given.error ?? implied.error };
}

/** Checks one entry. Throws an error that names the field. `source` is the entry's text, if it came from a file. */
export function readImportedCall(entry: unknown, path: string, source?: JsonText): CheckedCall {
  const fields = new Fields(entry, path);
  return {
    start: {
      ...decodeStart(fields),
      sessionId: fields.optional('sessionId', aName),
      server: fields.optional('server', aString) ?? '',
      input: fields.optional('input', jsonText) ?? '{}',
      ...readMeta(fields),
      ...(fields.optional('fromApp', aBoolean) && { fromApp: true }),
    },
    end: readEnd(fields, source),
    review: readReview(fields),
    clientName: fields.optional('clientName', aString),
    sessionStartedAt: fields.optional('sessionStartedAt', aTime),
    sessionEndedAt: fields.raw.sessionEndedAt === null ? null : fields.optional('sessionEndedAt', aTime),
  };
}

/** The reverse of `readImportedCall`, for `stringifyJson`. */
export function toImportedCall({ call, body }: CallWithBody, session: Session | undefined): ImportedCall {
  const { id, rerunOf, sessionId, server, toolName, status, failure, durationMs, tokens } = call;
  const result = body.result === undefined ? undefined : new JsonText(body.result);
  return {
    id,
    rerunOf,
    sessionId,
    clientName: session?.clientName,
    server,
    toolName,
    input: body.input,
    ...encodeEnd({ result, error: errorOf(body), status, failure, ...notesOf(body) }),
    ...contextOf(call),
    startedAt: iso(call.startedAt),
    durationMs,
    tokens,
    tokensExact: call.tokensExact ?? false,
    meta: call.meta,
    fromApp: call.fromApp,
    sessionStartedAt: session && iso(session.startedAt),
    // An imported session gets no more calls, and an active one would never be pruned.
    sessionEndedAt: session && iso(session.endedAt ?? session.seenAt),
  };
}
