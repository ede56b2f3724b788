import type { JsonObject } from '../util/json/json.js';
import type { Replies } from './servers/replies.js';
import type { Change } from './compare/difference.js';

export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** A tool as its server listed it. Only `name` is checked, so a faulty tool can still be shown. */
export interface Tool {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  annotations?: ToolAnnotations;
  _meta?: JsonObject;
}

/** Stored once, under the hash of its content: one tool as JSON text, or a server's list as the hashes of its tools. */
export interface StoredDefinition {
  hash: string;
  text?: string;
  members?: string[];
}

export const STATUSES = ['queued', 'running', 'completed', 'failed', 'cancelled'] as const;
export type CallStatus = (typeof STATUSES)[number];

export const FAILURES = ['tool-error', 'protocol-error', 'invalid-output', 'timeout', 'connection-lost'] as const;
export type Failure = (typeof FAILURES)[number];

export type Rating = 'good' | 'bad';

/** A JSON-RPC error, or, without `code`, our own account of what went wrong. */
export interface CallError {
  code?: number;
  message: string;
  data?: unknown;
  /** The exact text of `data`, where writing it again would give another, as with `1.0`. */
  dataText?: string;
}

/** What is known of a call when it is sent, and goes into every format. It is stored with the row, so keep it small. */
export interface CallContext {
  annotations?: ToolAnnotations;
}

/** What is known once a call has ended, besides its result, and goes into every format. It is stored with the body. */
export interface CallNotes {
  /** The last 4 kB of stderr and log messages that came while it ran. The first line says if other calls ran too. */
  logs?: string;
  /** A flaw in a result that clients still accept. */
  warning?: string;
}

/** How a call ended. */
export interface Outcome extends CallNotes {
  status: CallStatus;
  failure?: Failure;
  /** The whole result, parsed. */
  result?: unknown;
  /** The text that `result` was parsed from. A host's own transport gives none; see `wireTextOf`. */
  resultText?: string;
  error?: CallError;
  /** The result as it came, where `result` is that of a resource or a prompt in the shape of a tool's. */
  sentResult?: JsonObject;
  /** The time to the reply, when the connection then waited for late stderr. */
  durationMs?: number;
  /** The HTTP status, when the request was refused before it reached the tool. */
  refusedWith?: number;
  /** It failed on a lock that another process of the server held, so it says nothing of the tool. */
  isLockedOut?: true;
}

/** One connection between a client and a server. Times are epoch milliseconds, here and below. */
export interface Session {
  id: string;
  /** `live` sessions belong to a tab; the others are reported by a host or by a traffic log. */
  source: 'live' | 'import' | 'tap';
  clientName?: string;
  server: string;
  startedAt: number;
  endedAt: number | null;
  /** The time of the last activity, which becomes the end of a session that crashed. */
  seenAt: number;
  /** The hash of the server's latest tool list. */
  toolList?: string;
  calls: number;
  tokens: number;
  /** How many of the tokens a host counted. The rest are estimated. */
  exactTokens?: number;
  /** The totals that a host's source did not give. */
  unrecorded?: ('calls' | 'tokens')[];
}

/** One execution, without its input and result, so that lists stay light. */
export interface Call extends CallContext {
  id: string;
  /** The record's id, when this call is a rerun. A first call's own id is its record's id. */
  rerunOf?: string;
  /** Absent for a call that came from the records file. */
  sessionId?: string;
  /** Empty when a records file did not name it. */
  server: string;
  toolName: string;
  /** The hash of the tool's definition at the time, if that was seen. */
  definition?: string;
  /** A host's own facts about the call, such as its user. They reach no records file. */
  meta?: JsonObject;
  /** A rerun that the user did not start: watching did, or an agent. */
  unasked?: true;
  /** A rerun that went to a process of its own, and so left nothing in its session's. */
  isApart?: true;
  /** An MCP App made it. */
  fromApp?: true;
  /** A rerun that has left the records file, as after a checkout. It does not count as the latest until it returns. */
  setAside?: true;
  startedAt: number;
  /** Null if it was not recorded. */
  durationMs: number | null;
  status: CallStatus;
  failure?: Failure;
  tokens: number;
  /** A host gave the count. Otherwise it is an estimate. */
  tokensExact?: true;
  /** The body's texts, in bytes. */
  size: number;
  inputPreview: string;
  outputPreview: string;
}

/** A call's input and outcome as JSON text. `result` is the text that came off the wire. */
export interface Body extends CallNotes {
  id: string;
  input: string;
  result?: string;
  error?: string;
  /** The answers stay in the store, and reach no file but a test that the user saves. */
  replies?: Replies;
}

export interface CallWithBody {
  call: Call;
  body: Body;
}

/** What is known of a call when it is sent. */
export interface CallStart extends Omit<Call, keyof CallEnd | 'size' | 'inputPreview' | 'outputPreview'> {
  input: string;
}

export interface CallEnd extends Omit<Outcome, 'durationMs'>, Pick<Body, 'replies'> {
  durationMs?: number | null;
  /** A count that a host or a file already has. */
  tokens?: number;
  tokensExact?: boolean;
}

export const REVIEW_FIELDS = ['rating', 'comment', 'rank'] as const;

export interface ReviewFields {
  rating: Rating | null;
  comment: string;
  /** Sorts flagged records; see `ranking.ts`. */
  rank: string;
}

/** A review as a host reports it. */
export interface HostReview extends Pick<ReviewFields, 'rating' | 'comment'> {
  rank?: string;
  author?: string;
}

/** An agent's claim that a flagged record is fixed. Only a person can accept it. */
export interface Proposal {
  /** The record's id. */
  id: string;
  note: string;
  /** A saved test that proves the fix. */
  testId?: string;
  /** An ISO time. */
  proposedAt: string;
}

/** What the user said about a record. Each field has its own change time, so each merges alone. */
export interface Review extends ReviewFields {
  id: string;
  server: string;
  toolName: string;
  createdAt: number;
  /** The call that the rating is about; the first one when absent. */
  judgedId?: string;
  /** Who gave it, if a host said so. It lasts until the rating or the comment is changed here. */
  author?: string;
  changedAt: Record<keyof ReviewFields, number>;
}

/** A record without bodies: enough for a row. `latest` is `first` until there is a rerun. */
export interface RecordSummary {
  id: string;
  first: Call;
  latest: Call;
  review?: Review;
  /** From a host's source, while the record is flagged. */
  proposal?: Proposal;
}

/** One call of a record, as users and agents see it. */
export interface RecordOutput extends CallContext, CallNotes, Pick<Replies, 'roots'> {
  /** The result's content blocks. */
  output: unknown[];
  structuredContent?: unknown;
  /** Any other keys of the result, such as `_meta`. */
  resultExtras?: JsonObject;
  /** The result's exact text, where the fields above do not reproduce it, as with `1.0`. */
  resultText?: string;
  /** True for every failed call, whatever its `failure`. */
  isError: boolean;
  status: CallStatus;
  failure?: Failure;
  error?: CallError;
  /** The call has ended, but its host recorded neither a result nor an error. */
  resultMissing?: true;
  /** Null if it was not recorded. */
  durationMs: number | null;
  tokens: number;
}

/** The call that a rating is about. */
export interface JudgedOutput extends RecordOutput {
  callId: string;
  startedAt: string;
  /** The `changedAt.rating` that this belongs to. */
  ratedAt: string;
}

/** A first call, its latest rerun and its review. Times are ISO strings. */
export interface InspectorRecord extends RecordOutput {
  id: string;
  server: string;
  toolName: string;
  /** The arguments, as JSON text. */
  input: string;
  createdAt: string;
  /** When the latest rerun started; null until there is one. */
  lastRunAt: string | null;
  /** The id of the latest rerun's call. */
  runId?: string;
  /** The first call, once a rerun has taken its place above. */
  first?: RecordOutput;
  /** Absent when the rating is about the last of the two calls above that had ended when it was given. */
  judged?: JudgedOutput;
  /** After a rerun: how the latest output compares with the one that was rated, or without a rating, with the first. */
  change?: Change;
  /** Why `change` is `unknown`. */
  reason?: string;
  /** The record is archived, and its `change` is `changed`. */
  regressed?: true;
  /** The output that was judged good, when the record has regressed. */
  good?: RecordOutput;
  /** From `getRecord` alone: the host's facts about the first call, and who gave the review. */
  meta?: JsonObject;
  author?: string;
  rating: Rating | null;
  comment: string;
  /** 1 is the highest among one tool's flagged records on one server; 0 when not flagged. */
  priority: number;
  rank: string;
  changedAt: Record<keyof ReviewFields, string>;
}
