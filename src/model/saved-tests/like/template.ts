import { hunksOf } from '../../../util/text/diff.js';
import { isObject } from '../../../util/json/json.js';
import { formatStep, type PathStep } from '../../../util/json/path.js';
import { childOf } from '../../calls/data.js';
import { TIME_PATTERN } from '../../compare/times.js';
import { UUID_PATTERN } from '../../compare/tokens.js';
import { escapeReferences, fillValue, type Scope } from '../references.js';
import type { Matcher } from './fit.js';
import { ANY, escapePlaceholders, hasPlaceholder, INLINE, PLACEHOLDER_PATTERN } from './placeholders.js';

const WORD = new RegExp(
  String.raw`\$\$\{|\$\{[^}]*\}|${PLACEHOLDER_PATTERN}|${UUID_PATTERN}|${TIME_PATTERN}|\d+\.\d+|[\p{L}\p{N}]+|[^]`,
  'gu',
);

/** A template's words. A placeholder, a reference, a UUID and a time are one word each. */
export const wordsOf = (template: string): string[] => template.match(WORD) ?? [];

/** The template that only this text fits. */
export const literal = (text: string): string => escapeReferences(escapePlaceholders(text));

/** A template with its references filled in. What they bring is never read as a placeholder. */
export const fillTemplate = (template: unknown, scope: Scope): unknown =>
  fillValue(template, scope, escapePlaceholders);

export interface Refitting {
  scope: Scope;
  matcher: Matcher;
  /** Writes the template of a value that has none. A part of a text has no `steps`. */
  describe(value: unknown, steps?: PathStep[]): unknown;
}

/** `written`, changed as little as it takes for `value` to fit. Its placeholders and references stay where they hold. */
export function refit(
  written: unknown,
  value: unknown,
  refitting: Refitting,
  path = '$',
  steps: PathStep[] = [],
): unknown {
  const { scope, matcher, describe } = refitting;
  const filled = written === undefined ? undefined : fillTemplate(written, scope);
  const child = (item: unknown, step: PathStep): unknown =>
    refit(item, childOf(value, step), refitting, path + formatStep(step), [...steps, step]);
  if (matcher.wouldFit(filled, value, path)) return written;
  if (Array.isArray(written) && Array.isArray(filled) && Array.isArray(value)) {
    return matcher
      .pairs(filled, value, path)
      .flatMap(([i, j]) => (j === undefined ? [] : [child(written[i ?? -1], j)]));
  }
  if (isObject(written) && isObject(value) && !Object.keys({ ...written, ...value }).some(hasPlaceholder)) {
    const names = new Set([
      ...Object.keys(written).filter((name) => Object.hasOwn(value, name)),
      ...Object.keys(value),
    ]);
    return Object.fromEntries([...names].map((name) => [name, child(childOf(written, name), name)]));
  }
  const text = typeof written === 'string' && typeof value === 'string' && refitText(written, value, refitting);
  return text && matcher.wouldFit(fillTemplate(text, scope), value, path) ? text : describe(value, steps);
}

/** Lines that hold stay as they are. Word by word, an `<any>` in one could seem not to. */
function refitText(written: string, text: string, refitting: Refitting): string {
  const { scope, matcher } = refitting;
  const [old, lines] = [written.split('\n'), text.split('\n')];
  const filled = old.map((line) => String(fillTemplate(` ${line}`, scope)));
  const holds = (line: string, other: string): boolean =>
    ![ANY, INLINE].includes(line.slice(1)) && matcher.wouldFit(line, ` ${other}`, '');
  const parts = hunksOf(filled, lines, holds).flatMap(({ before, after, same }) => {
    const [was, now] = [before.map((i) => old[i]).join('\n'), after.map((j) => lines[j]).join('\n')];
    return same ? was : after.length ? refitWords(was, now, refitting) : [];
  });
  return parts.join('\n');
}

function refitWords(written: string, text: string, { scope, matcher, describe }: Refitting): string {
  const [old, words] = [wordsOf(written), wordsOf(text)];
  // Filled in, a lone reference keeps its type. Inside a text it is text.
  const fill = (part: string): string => String(fillTemplate(` ${part}`, scope)).slice(1);
  const fits = (part: string, other: string): boolean => matcher.wouldFit(` ${part}`, ` ${other}`, '');
  const agree = (word: string, other: string): boolean =>
    ![ANY, INLINE].includes(word) &&
    !word.startsWith('<id:') &&
    (word.includes('<') ? matcher.wouldFit(word, other, '') : word === other);
  const parts = hunksOf(old.map(fill), words, agree).map(({ before, after }) => {
    const [was, now] = [before.map((i) => old[i]).join(''), after.map((j) => words[j]).join('')];
    return fits(fill(was), now) ? was : describe(now);
  });
  // A "$" at the end of one part could make a reference of the next.
  return parts.some((part, n) => String(part).endsWith('$') && /^[${]/.test(parts.slice(n + 1, n + 3).join('')))
    ? ''
    : parts.join('');
}
