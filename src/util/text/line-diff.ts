import { hunksOf } from './diff.js';

const CONTEXT_LINES = 3;

/** A difference in a carriage return or a trailing space would look like none. */
const reveal = (line: string): string => (/\s$/.test(line) || !line ? JSON.stringify(line) : line);

function shorten(lines: string[]): string[] {
  if (lines.length <= CONTEXT_LINES * 2 + 1) return lines;
  return [...lines.slice(0, CONTEXT_LINES), '…', ...lines.slice(-CONTEXT_LINES)];
}

/** The first `limit` lines, and a count of the rest. */
export function firstLines(lines: string[], limit: number): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `  … ${lines.length - limit} more not shown`] : lines;
}

/**
 * Lines that start with "- " (only before), "+ " (only after) or two spaces.
 * @param longestChange How many lines of one removal or addition are given.
 */
export function lineDiff(before: string[], after: string[], longestChange = Infinity): string[] {
  // The common start is split off, so that texts too different to align are still shown from their first difference.
  const differsAt = before.findIndex((line, index) => line !== after[index]);
  const start = differsAt < 0 ? before.length : differsAt;
  const [old, now] = [before.slice(start), after.slice(start)];
  const context = (lines: string[]): string[] => shorten(lines).map((line) => `  ${line}`);
  const signed = (sign: string, lines: string[], indexes: number[]): string[] =>
    firstLines(
      indexes.map((at) => `${sign} ${reveal(lines[at]!)}`),
      longestChange,
    );
  const rest = hunksOf(old, now).flatMap((hunk) =>
    hunk.same
      ? context(hunk.before.map((at) => old[at]!))
      : [...signed('-', old, hunk.before), ...signed('+', now, hunk.after)],
  );
  return [...context(before.slice(0, start)), ...rest];
}
