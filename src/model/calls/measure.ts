import type { Call, Rating } from '../types.js';

/** What sorting, statistics and the filters other than a search need to know of a call. */
export interface Measure extends Pick<
  Call,
  | 'id'
  | 'rerunOf'
  | 'sessionId'
  | 'server'
  | 'toolName'
  | 'annotations'
  | 'definition'
  | 'startedAt'
  | 'durationMs'
  | 'status'
  | 'tokens'
  | 'tokensExact'
> {
  rating?: Rating | null;
}
