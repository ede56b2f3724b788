import type { JsonObject } from '../../util/json/json.js';

/** The user's replies to a server's requests during a call. A test that is saved from the call repeats them. */
export interface Replies {
  /** As URIs. Null says that the server asked, and was given none. */
  roots?: string[] | null;
  /** To elicitations and requests for sampling, in order. */
  answers?: JsonObject[];
  /** The values in `answers` that their forms marked as secret. */
  secrets?: string[];
}
