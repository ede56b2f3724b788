import type { Call, Rating } from '../types.js';

/** The fields of a call that sorting, statistics and filtering need. A search needs the body too. */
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
