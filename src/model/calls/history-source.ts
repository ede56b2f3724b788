import type { Rating } from '../types.js';
import type { CallFilter } from './call-filter.js';
import type { ImportedCall } from './imported-call.js';

/** Newest first. A call's `result` may be left out. */
export interface SourcePage {
  calls: ImportedCall[];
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
  calls?: number;
  tokens?: number;
}

/** A host's backend, which holds the history instead of the local store. */
export interface HistorySource {
  listCalls(request: { filter: CallFilter; cursor?: string; limit: number; signal: AbortSignal }): Promise<SourcePage>;
  /** Gives null or undefined for an id that it does not know. */
  getCall(id: string, request: { signal: AbortSignal }): Promise<ImportedCall | null | undefined>;
  /** Newest first. */
  listSessions(request: { limit: number; signal: AbortSignal }): Promise<SourceSession[]>;
  /** Without it nothing offers to rate. A rejection takes the change back, and is shown. */
  saveReview?(id: string, review: { rating: Rating | null; comment: string }): Promise<unknown>;
  /** Call `onChange` when calls or reviews changed. Returns what undoes the subscription. */
  subscribe?(onChange: () => void): () => void;
}
