import { pairsOf, hunksOf } from '../../../util/diff.js';
import { isObject } from '../../../util/json/json.js';
import { childOf } from '../../calls/data.js';
import { type CallTime, ISO_TIME_PATTERN, isNearTime, UUID_PATTERN, volatileValues } from '../../compare/volatile.js';
import { HIDDEN } from '../../servers/redact.js';
import { escapeReferences, fillValue, type Scope } from '../references.js';
import { fits, isNumber } from './fit.js';
import { ANY, escapePlaceholders } from './placeholders.js';

/** Keys that say how long the server worked. Two calls may agree on that by chance. */
const STOPWATCH = /^(took|elapsed|latency)(?![a-z])|^(duration|(query|response|execution|processing)_?[Tt]ime)_?[Mm]s$/;
const MILLISECONDS = /(?<=\b(?:in|took|elapsed|Took|Elapsed):? )\d+(?:\.\d+)?(?= ?ms\b)/g;

const WORD = new RegExp(
  String.raw`\$\$\{|\$\{[^}]*\}|<=*(?:any|uuid|time)>|${UUID_PATTERN}|${ISO_TIME_PATTERN}|\d+\.\d+|[\p{L}\p{N}_]+|[^]`,
  'gu',
);

/** A template's words. A placeholder, a reference, a UUID and a time are one word each. */
export const wordsOf = (template: string): string[] => template.match(WORD) ?? [];

const literal = (text: string): string => escapeReferences(escapePlaceholders(text));

function textTemplate(text: string, call: CallTime): string {
  let template = '';
  let position = 0;
  for (const { kind, start, text: found } of volatileValues(text, call)) {
    template += `${literal(text.slice(position, start))}<${kind}>`;
    position = start + found.length;
  }
  return (template + literal(text.slice(position))).replace(MILLISECONDS, ANY).replaceAll(HIDDEN, ANY);
}

/** The template of a value, with placeholders for hidden secrets, UUIDs, times near its call and how long the server took. */
export function templateOf(value: unknown, call: CallTime, key = ''): unknown {
  if (typeof value === 'string') return textTemplate(value, call);
  if (isNumber(value)) return isNearTime(String(value), call) ? '<time>' : STOPWATCH.test(key) ? ANY : value;
  if (Array.isArray(value)) return value.map((item) => templateOf(item, call));
  if (!isObject(value)) return value;
  // A key can hold no placeholder.
  if (Object.keys(value).some((name) => name.includes(HIDDEN))) return ANY;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, templateOf(item, call, name)]));
}

/** A template with its references filled in. What they bring is never read as a placeholder. */
export const fillTemplate = (template: unknown, scope: Scope): unknown =>
  fillValue(template, scope, escapePlaceholders);

/** Writes the template of a value that has none. */
type Describe = (value: unknown, key?: string) => unknown;

/** `written`, changed as little as it takes for `value` to fit. Its placeholders and references stay where they hold. */
export function refit(written: unknown, value: unknown, scope: Scope, describe: Describe, key = ''): unknown {
  const filled = written === undefined ? undefined : fillTemplate(written, scope);
  if (fits(filled, value)) return written;
  if (Array.isArray(written) && Array.isArray(filled) && Array.isArray(value)) {
    return pairsOf(filled, value, fits).flatMap(([i, j]) =>
      j === undefined ? [] : [refit(written[i ?? -1], value[j], scope, describe)],
    );
  }
  if (isObject(written) && isObject(value)) {
    const names = new Set([
      ...Object.keys(written).filter((name) => Object.hasOwn(value, name)),
      ...Object.keys(value),
    ]);
    return Object.fromEntries(
      [...names].map((name) => [name, refit(childOf(written, name), value[name], scope, describe, name)]),
    );
  }
  const text = typeof written === 'string' && typeof value === 'string' && refitText(written, value, scope, describe);
  return text && fits(fillTemplate(text, scope), value) ? text : describe(value, key);
}

function refitText(written: string, text: string, scope: Scope, describe: Describe): string {
  const [old, words] = [wordsOf(written), wordsOf(text)];
  // Filled in, a lone reference keeps its type. Inside a text it is text.
  const fill = (part: string): string => String(fillTemplate(` ${part}`, scope)).slice(1);
  const agree = (word: string, other: string): boolean => word !== ANY && fits(word, other);
  const parts = hunksOf(old.map(fill), words, agree).map(({ before, after }) => {
    const [was, now] = [before.map((i) => old[i]).join(''), after.map((j) => words[j]).join('')];
    return fits(fill(was), now) ? was : describe(now);
  });
  // A "$" at the end of one part could make a reference of the next.
  return parts.some((part, n) => String(part).endsWith('$') && /^[${]/.test(parts.slice(n + 1, n + 3).join('')))
    ? ''
    : parts.join('');
}
