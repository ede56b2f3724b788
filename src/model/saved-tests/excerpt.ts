import { head } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';

/** Runs are stored fifty times over and read by models, so they hold only this much of any one value. */
const LIMIT = 8000;

/** The text, or a marked part of it that starts at `from`. */
export function excerpt(text: string, from = 0): string {
  if (!from && text.length <= LIMIT) return text;
  const part = head(text.slice(from).replace(/^[\udc00-\udfff]/, ''), LIMIT);
  return `${part}\n[truncated: ${part.length} of ${text.length} characters are shown, from position ${from}]`;
}

/** The value, or the start of its JSON when that is long. */
export function boundValue(value: unknown): unknown {
  const text = typeof value === 'string' ? value : stringifyJson(value);
  return text.length <= LIMIT ? value : excerpt(text);
}

/** Two unequal texts, cut so that their first difference stays in view. */
export function aroundDifference(expected: string, actual: string): { expected: string; actual: string } {
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  const from = same < LIMIT ? 0 : same - 200;
  return { expected: excerpt(expected, from), actual: excerpt(actual, from) };
}
