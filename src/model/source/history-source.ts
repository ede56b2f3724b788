import type { CallFilter, CallSort } from '../calls/call-filter.js';
import type { ImportedCall } from '../calls/imported-call.js';
import type { ToolStats } from '../calls/stats.js';
import type { Proposal, Rating } from '../types.js';

export interface SourceReview {
  rating: Rating | null;
  comment: string;
  /** Orders the flags. Store it as text, and give it back. */
  rank?: string;
}

/** An agent's word that a flagged call is fixed. */
export type SourceProposal = Omit<Proposal, 'id'>;

export interface SourceCall extends ImportedCall {
  /** The start of the output, for a list that leaves `result` out. */
  preview?: string | null;
  /** It shows while the call is flagged. */
  proposal?: SourceProposal | null;
}

/** Newest first, unless a `sort` is applied. A call's `result` may be left out. */
export interface SourcePage {
  calls: SourceCall[];
  /** Is handed back as `cursor`. Absent or null on the last page. */
  nextCursor?: string | null;
  /** How many calls pass the filter. */
  total?: number | null;
}

/** Times are ISO strings or epoch milliseconds. */
export interface SourceSession {
  id: string;
  clientName?: string | null;
  server?: string | null;
  startedAt: string | number;
  /** Absent or null while it is active. */
  endedAt?: string | number | null;
  calls?: number | null;
  tokens?: number | null;
}

export interface SourceSessionPage extends Omit<SourcePage, 'calls'> {
  sessions: SourceSession[];
}

export interface Facets {
  tools: string[];
  servers: string[];
}

export interface ReviewContext {
  /** The review that the edit replaces. Reject the edit if you hold another. */
  previous: SourceReview;
  /** Present for a call that the page made and that `getCall` does not know. Store it with the review, or reject. */
  call?: ImportedCall;
}

interface PageRequest {
  cursor?: string;
  limit: number;
  signal: AbortSignal;
}

/** A host's backend, which holds the history instead of the local store. */
export interface HistorySource {
  listCalls(request: PageRequest & { filter: CallFilter; sort?: CallSort }): Promise<SourcePage>;
  /** Gives null or undefined for an id that it does not know. */
  getCall(id: string, request: { signal: AbortSignal }): Promise<SourceCall | null | undefined>;
  /** Newest first. A plain array has no further pages. */
  listSessions(request: PageRequest): Promise<SourceSession[] | SourceSessionPage>;
  /** Without it nothing offers to rate. After a rejection the review shows as not saved. */
  saveReview?(id: string, review: SourceReview, context: ReviewContext): Promise<unknown>;
  /** Each tool's figures, over all the calls that pass the filter. */
  stats?(request: { filter: CallFilter; signal: AbortSignal }): Promise<ToolStats[]>;
  /** The choices of the tool and server filters. */
  facets?(request: { signal: AbortSignal }): Promise<Partial<Facets>>;
  /** For `serveRecords`. */
  saveProposal?(id: string, proposal: SourceProposal): Promise<unknown>;
  /** Call `onChange` when calls or reviews changed. Returns what undoes the subscription. */
  subscribe?(onChange: () => void): () => void;
}
