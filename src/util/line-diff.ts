// The package's index would bring its JSON and line differs along.
import { diffArrays } from 'diff/lib/diff/array.js';

const CONTEXT_LINES = 3;
const MAX_EDITS = 500;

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
  // Texts that differ too much to align are still shown from where they part.
  const same = before.findIndex((line, index) => line !== after[index]);
  const start = same < 0 ? before.length : same;
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before.slice(0, start), added: false, removed: false },
    { value: before.slice(start), added: false, removed: true },
    { value: after.slice(start), added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) => {
    if (!added && !removed) return shorten(value).map((line) => `  ${line}`);
    const signed = value.map((line) => `${added ? '+' : '-'} ${reveal(line)}`);
    return firstLines(signed, longestChange);
  });
}
