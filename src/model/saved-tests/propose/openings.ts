import type { Value } from '../../compare/forms.js';
import { DAY, HOUR, MINUTE, readTime } from '../../compare/times.js';
import { spellingsOfFolder, type Token } from '../../compare/tokens.js';
import { RUN_FOLDER_PREFIX } from '../../product.js';
import { ANY, INLINE } from '../like/placeholders.js';
import { TextMatcher, TIME_UNITS } from '../like/text-match.js';
import { escapeReferences } from '../references.js';

/** A span of a text, and what a template has in its place. */
export interface Opening {
  from: number;
  to: number;
  written: string;
}

const LONGEST_OFFSET_IN_HOURS = 48 * HOUR;

/** The text with its openings. Of two that overlap, the one that is listed first holds. */
export function withOpenings(text: string, openings: Opening[], escape: (text: string) => string): string {
  const isTaken = new Uint8Array(text.length + 1);
  const kept = openings.filter(({ from, to }) => {
    const span = isTaken.subarray(from, Math.max(to, from + 1));
    return !span.includes(1) && span.fill(1);
  });
  let [template, position] = ['', 0];
  for (const { from, to, written } of kept.sort((a, b) => a.from - b.from)) {
    const between = escape(text.slice(position, from));
    // A "$" in front of a reference would escape it.
    if (between.endsWith('$') && written.startsWith('$')) continue;
    template += between + ([ANY, INLINE].includes(written) && !between && template.endsWith(written) ? '' : written);
    position = to;
  }
  return template + escape(text.slice(position));
}

/** The reference for one of this machine's folders, if the token is its whole path as a test would fill it in. */
export function folderReference(token: Token, whole: string, project: string | undefined): string | undefined {
  const { kind, text, start } = token;
  // A relative path, as in `../../tmp/…`, is another in each checkout.
  if (whole[start - 1] === '.') return undefined;
  if (kind === 'run') return text.startsWith(RUN_FOLDER_PREFIX) ? undefined : '${runDir}';
  return kind === 'project' && project && text === spellingsOfFolder(project)[0] ? '${workspaceFolder}' : undefined;
}

export const withFolderReferences = (text: string, tokens: Token[], project: string | undefined): string =>
  withOpenings(
    text,
    tokens.flatMap((token) => {
      const written = folderReference(token, text, project);
      return written ? { from: token.start, to: token.start + token.text.length, written } : [];
    }),
    escapeReferences,
  );

const fitsAll = (placeholder: string, values: Value[]): boolean =>
  values.every(({ text, clock }) => new TextMatcher(new Map(), { clock }).fits(placeholder, text));

/**
 * `<now>` or `<now+1d>`, if a time is that in the answer and in each control run. One that was the same in all of them
 * may be a due date, so it must then be a round distance from the call.
 */
export function nowFor(values: Value[]): string | undefined {
  const [{ text, clock }] = values as [Value];
  const time = readTime(text, clock.start);
  if (!time) return undefined;
  if (fitsAll('<now>', values)) return '<now>';
  const varies = values.some((value) => value.text !== text);
  const tight = values.map((value) => ({ ...value, clock: { ...value.clock, since: value.clock.start } }));
  for (const [unit, ms] of Object.entries(TIME_UNITS)) {
    for (const reading of time.readings) {
      const amount = Math.round((reading + time.precision / 2 - clock.start) / ms);
      const isRound =
        time.precision <= MINUTE && (ms === DAY || (ms === HOUR && Math.abs(amount) * ms <= LONGEST_OFFSET_IN_HOURS));
      const placeholder = `<now${amount > 0 ? '+' : ''}${amount}${unit}>`;
      if (amount && (varies || isRound) && fitsAll(placeholder, tight)) return placeholder;
    }
  }
  return varies && fitsAll('<time>', values) ? '<time>' : undefined;
}
