import type { CallEnd, CallStart } from './call.js';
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
import type { JsonText } from '../../util/json/text.js';
import { outcomeOfReply, readNotes, readRpcError } from './outcome.js';
import {
  type CallError,
  type CallNotes,
  type CallStatus,
  type Failure,
  FAILURES,
  type HostReview,
  type Rating,
  STATUSES,
  type ToolAnnotations,
} from '../types.js';

/** A call from a host's own history. Exported calls have the same shape. Times are ISO strings. */
export interface ImportedCall extends CallNotes {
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
  annotations?: ToolAnnotations;
  startedAt: string;
  durationMs?: number;
  /** The host's own count. Left out, it is estimated. */
  tokens?: number;
  /** False says that `tokens` is an estimate. */
  tokensExact?: boolean;
  /** Null for a session that is still active. Left out, the session is closed. */
  sessionEndedAt?: string | null;
  /** The id of the call that this one ran again. */
  rerunOf?: string;
  /** Null says that there is none. Left out, it says nothing. */
  review?: { rating?: Rating | null; comment?: string | null; author?: string | null } | null;
  /** Your own facts, which `columns` can show. */
  meta?: JsonObject;
}

export interface CheckedCall {
  start: CallStart;
  end: CallEnd;
  clientName?: string;
  sessionEndedAt?: number | null;
  review?: HostReview;
}

function readReview(call: Fields): HostReview | undefined {
  if (call.raw.review === undefined) return undefined;
  const review = call.child('review');
  return {
    rating: review?.optional('rating', oneOf(['good', 'bad'] as const)) ?? null,
    comment: review?.optional('comment', aString) ?? '',
    author: review?.optional('author', aString),
  };
}

/** As plain JSON, so that a framework's proxy or a function in it cannot fail a whole batch. */
function readMeta(call: Fields): { meta: JsonObject } | undefined {
  const meta = call.optional('meta', anObject);
  return meta && { meta: JSON.parse(JSON.stringify(meta)) as JsonObject };
}

/** Files that were exported before `tokensExact` hold our own estimates. */
function readEnd(fields: Fields, source: JsonText | undefined): CallEnd {
  const status = fields.optional('status', oneOf(STATUSES));
  const failure = fields.optional('failure', oneOf(FAILURES));
  const error = fields.optional('error', anObject);
  const errorSource = error && source?.get('error');
  const tokens = fields.optional('tokens', anAmount);
  const tokensExact = tokens !== undefined && (fields.optional('tokensExact', aBoolean) ?? !source);
  const measures = { durationMs: fields.optional('durationMs', anAmount), tokens, tokensExact };
  if (status && (status !== 'completed' || error)) {
    const { result } = fields.raw;
    const failed =
      status === 'failed' ? (failure ?? outcomeOfReply({ result, error }).failure ?? 'tool-error') : undefined;
    return { status, failure: failed, result, error: error && readRpcError(error, errorSource), ...measures };
  }
  const result = error ? fields.raw.result : fields.required('result', anObject);
  return { ...outcomeOfReply({ result, error, errorSource }), ...measures };
}

/** Checks one entry. Throws an error that names the field. `source` is the entry's text, if it came from a file. */
export function readImportedCall(entry: unknown, path: string, source?: JsonText): CheckedCall {
  const fields = new Fields(entry, path);
  return {
    start: {
      id: fields.required('id', aName),
      rerunOf: fields.optional('rerunOf', aName),
      sessionId: fields.optional('sessionId', aName),
      server: fields.optional('server', aString) ?? '',
      toolName: fields.required('toolName', aName),
      input: fields.optional('input', jsonText) ?? '{}',
      annotations: fields.optional('annotations', anObject),
      startedAt: fields.required('startedAt', aTime),
      ...readMeta(fields),
    },
    end: { ...readEnd(fields, source), ...readNotes(fields), resultText: source?.get('result')?.text },
    review: readReview(fields),
    clientName: fields.optional('clientName', aString),
    sessionEndedAt: fields.raw.sessionEndedAt === null ? null : fields.optional('sessionEndedAt', aTime),
  };
}
