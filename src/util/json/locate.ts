import { JSONPathEnvironment, type JSONPathQuery, type JSONValue } from 'json-p3';
import { messageOf } from '../errors.js';
import { oneLine } from '../format.js';
import type { PathStep } from './path.js';

// The library's own limit of 50 levels is below what a result may have.
const environment = new JSONPathEnvironment({ maxRecursionDepth: 1000 });

/**
 * Throws for text that is no JSONPath (RFC 9535).
 * @internal Its library is bundled, so users lack its types.
 */
export function compilePath(path: string): JSONPathQuery {
  try {
    if (!path.startsWith('$')) throw new Error('it must start with $');
    return environment.compile(path);
  } catch (cause) {
    const example = `such as $.items[0].id or $['odd key']`;
    throw new Error(`${oneLine(path, 200) || 'An empty text'} is not a JSONPath ${example}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** @internal */
export const locationsIn = (query: JSONPathQuery, data: unknown): PathStep[][] =>
  Array.from(query.lazyQuery(data as JSONValue), ({ location }) => location);

const STRING_OR_BIG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|(?<![\w.-])(-?\d{16,})(?![\d.eE])/g;

/** Maps each big integer to a distinct double, keeping their order, so that a filter tells two ids apart. */
function separateIntegers(texts: string[]): string[] {
  if (!texts.some((text) => /\d{16}/.test(text))) return texts;
  const found = texts.flatMap((text) => [...text.matchAll(STRING_OR_BIG_INTEGER)].flatMap(([, big]) => big ?? []));
  const doubles = new Map<string, string>();
  let last = -Infinity;
  for (const digits of [...new Set(found)].sort((a, b) => (BigInt(a) < BigInt(b) ? -1 : 1))) {
    last = Number(digits) > last ? Number(digits) : last + Math.abs(last) * Number.EPSILON;
    if (Number.isFinite(last)) doubles.set(digits, String(last));
  }
  return texts.map((text) => text.replace(STRING_OR_BIG_INTEGER, (token) => doubles.get(token) ?? token));
}

/** Where a path matches in a JSON text. A filter can run without end, so call this under a time limit. */
export function locate(path: string, json: string): PathStep[][] {
  const [query = path, text = json] = separateIntegers([path, json]);
  return locationsIn(compilePath(query), JSON.parse(text));
}
