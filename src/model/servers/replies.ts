import type { JsonObject } from '../../util/json/json.js';

/** What the user gave a server for a call. A test that is saved from the call gives the same. */
export interface Replies {
  /** As URIs. */
  roots?: string[];
  /** To elicitations and requests for sampling, in order. */
  answers?: JsonObject[];
}
