import { aString, aTime, Fields, type Kind, oneOf } from '../../util/json/fields.js';
import { iso } from '../../util/format.js';
import { type Hint, HINTS } from '../definitions/hints.js';
import { type CallStatus, type Rating, STATUSES } from '../types.js';
import type { Measure } from './measure.js';

/** Which calls a list shows. An absent or empty field matches every call. */
export interface CallFilter {
  session?: string;
  server?: string;
  tool?: string;
  status?: CallStatus;
  rating?: Rating | 'unrated';
  hint?: Hint;
  /** Text to find in the tool's name, the arguments, the result or the comment, in any case. */
  search?: string;
  /** An ISO time. Only calls that started then or later pass. */
  from?: string;
  /** An ISO time. Only calls that started before it pass. */
  to?: string;
}

const aTimeOrDate: Kind<string> = {
  expected: aTime.expected,
  read(value) {
    const time = new Date(typeof value === 'number' || value instanceof Date ? value : (aTime.read(value) ?? NaN));
    return Number.isNaN(time.getTime()) ? undefined : iso(time.getTime());
  },
};

const PARTS: Record<keyof CallFilter, Kind<string>> = {
  session: aString,
  server: aString,
  tool: aString,
  status: oneOf(STATUSES),
  rating: oneOf(['good', 'bad', 'unrated']),
  hint: oneOf(HINTS),
  search: aString,
  from: aTimeOrDate,
  to: aTimeOrDate,
};

/**
 * Validates and normalizes a host's filter, so that equal filters give equal JSON. Throws an error that names the
 * field. An unknown field is refused, since ignoring it would show too much.
 */
export function checkFilter(given: unknown): CallFilter {
  const fields = new Fields(given ?? {}, 'filter');
  const names = Object.keys(PARTS);
  const unknown = Object.keys(fields.raw).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TypeError(`A filter has no "${unknown}". Its parts are ${names.join(', ')}`);
  const parts = Object.entries(PARTS).filter(([name]) => (fields.raw[name] ?? '') !== '');
  return Object.fromEntries(parts.map(([name, kind]) => [name, fields.required(name, kind)]));
}

/** A filter's times in epoch milliseconds. */
export const spanOf = ({ from, to }: CallFilter): [from: number, to: number] => [
  from ? Date.parse(from) : -Infinity,
  to ? Date.parse(to) : Infinity,
];

/** A predicate for the filter. Ignores `filter.search`. */
export function matchesFacets(filter: CallFilter): (call: Measure, rated: Rating | null | undefined) => boolean {
  const { session, server, tool, status, rating, hint } = filter;
  const [from, to] = spanOf(filter);
  return (call, rated) =>
    call.startedAt >= from &&
    call.startedAt < to &&
    (!session || call.sessionId === session) &&
    (!server || call.server === server) &&
    (!tool || call.toolName === tool) &&
    (!status || call.status === status) &&
    (!rating || (rated ?? 'unrated') === rating) &&
    (!hint || call.annotations?.[hint] === true);
}
