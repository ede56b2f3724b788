import { aString, aTime, Fields, type Kind, oneOf } from '../../util/json/fields.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { compare } from '../../util/compare.js';
import { iso } from '../../util/format.js';
import { type Hint, HINTS } from '../definitions/hints.js';
import { type Call, type CallStatus, type Rating, STATUSES } from '../types.js';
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
  /** Only calls whose `meta` has each of these values, compared as text. A key may be a path, as in `user.plan`. */
  meta?: Record<string, string>;
}

export interface CallSort {
  by: 'durationMs' | 'tokens';
  order: 'asc' | 'desc';
}

/** Calls that lack the figure come last either way. */
export function bySort({ by, order }: CallSort): (a: Measure, b: Measure) => number {
  const keyOf = (call: Measure): number => {
    const value = by === 'tokens' && !call.tokensExact ? call.tokens || null : call[by];
    return value === null ? Number.MAX_VALUE : order === 'asc' ? value : -value;
  };
  return (a, b) => keyOf(a) - keyOf(b);
}

/** Part of a call's `meta`, as text. A key may itself have dots in it, as `http.route` has. */
export function metaText({ meta }: Pick<Call, 'meta'>, path: string): string {
  const step = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  const value = step(meta, path) ?? path.split('.').reduce(step, meta) ?? '';
  return typeof value === 'string' ? value : stringifyJson(value);
}

const aMetaFilter: Kind<Record<string, string>> = {
  expected: 'an object of strings, numbers or booleans',
  read(value) {
    if (!isObject(value)) return undefined;
    const given = Object.entries(value).filter(([, part]) => (part ?? '') !== '');
    if (given.some(([, part]) => typeof part === 'object')) return undefined;
    return Object.fromEntries(given.sort(([a], [b]) => compare(a, b)).map(([key, part]) => [key, String(part)]));
  },
};

const aTimeOrDate: Kind<string> = {
  expected: aTime.expected,
  read(value) {
    const time = new Date(typeof value === 'number' || value instanceof Date ? value : (aTime.read(value) ?? NaN));
    return Number.isNaN(time.getTime()) ? undefined : iso(time.getTime());
  },
};

const PARTS: Record<keyof CallFilter, Kind<string | object>> = {
  session: aString,
  server: aString,
  tool: aString,
  status: oneOf(STATUSES),
  rating: oneOf(['good', 'bad', 'unrated']),
  hint: oneOf(HINTS),
  search: aString,
  from: aTimeOrDate,
  to: aTimeOrDate,
  meta: aMetaFilter,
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
  const values = parts.map(([name, kind]) => [name, fields.required(name, kind)] as const);
  return Object.fromEntries(values.filter(([, value]) => !isObject(value) || Object.keys(value).length > 0));
}

/** A filter's times in epoch milliseconds. */
export const spanOf = ({ from, to }: CallFilter): [from: number, to: number] => [
  from ? Date.parse(from) : -Infinity,
  to ? Date.parse(to) : Infinity,
];

/** A predicate for the filter. Ignores `filter.search`. */
export function matchesFacets(
  filter: CallFilter,
): (call: Measure & Pick<Call, 'meta'>, rated: Rating | null | undefined) => boolean {
  const { session, server, tool, status, rating, hint } = filter;
  const [from, to] = spanOf(filter);
  const meta = Object.entries(filter.meta ?? {});
  return (call, rated) =>
    call.startedAt >= from &&
    call.startedAt < to &&
    (!session || call.sessionId === session) &&
    (!server || call.server === server) &&
    (!tool || call.toolName === tool) &&
    (!status || call.status === status) &&
    (!rating || (rated ?? 'unrated') === rating) &&
    (!hint || call.annotations?.[hint] === true) &&
    meta.every(([path, text]) => metaText(call, path) === text);
}
