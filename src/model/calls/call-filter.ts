import type { Hint } from '../definitions/hints.js';
import type { Body, Call, CallStatus, Rating, Review } from '../types.js';

/** Which calls a list shows. A part that is absent or empty lets every call through. */
export interface CallFilter {
  session?: string;
  server?: string;
  tool?: string;
  status?: CallStatus;
  rating?: Rating | 'unrated';
  hint?: Hint;
  /** Text to find in the arguments, the result or the comment, in any case. */
  search?: string;
}

export function matchesFacets(call: Call, review: Review | undefined, filter: CallFilter): boolean {
  const { session, server, tool, status, rating, hint } = filter;
  return (
    (!session || call.sessionId === session) &&
    (!server || call.server === server) &&
    (!tool || call.toolName === tool) &&
    (!status || call.status === status) &&
    (!rating || (review?.rating ?? 'unrated') === rating) &&
    (!hint || call.annotations?.[hint] === true)
  );
}

/** The protocol's own words around a text block, which would make "text" or "type" match every call. */
const ENVELOPE = /^\{"content":\[|\{"type":"text","text":|"data":"[\w+/=]{64,}"/g;

export function matchesText(body: Body | undefined, review: Review | undefined, search: string): boolean {
  const typed = search.toLowerCase();
  // Bodies are JSON text, where a quote or backslash that the user sees is escaped.
  const forms = [typed, JSON.stringify(typed).slice(1, -1)];
  const holds = (text = ''): boolean => {
    const lower = text.toLowerCase();
    return forms.some((form) => lower.includes(form));
  };
  if (holds(review?.comment) || holds(body?.input) || holds(body?.error)) return true;
  return holds(body?.result) && holds(body?.result?.replace(ENVELOPE, ''));
}
