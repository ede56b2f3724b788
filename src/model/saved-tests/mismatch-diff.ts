import { diffArrays } from 'diff';
import { jsonInText, stringifyJson } from '../json.js';
import type { Mismatch } from './types.js';

const CONTEXT_LINES = 3;
const MAX_EDITS = 500;

function linesOf(value: unknown, unfoldJson: boolean): string[] {
  if (value === undefined) return [];
  const data = typeof value === 'string' ? (unfoldJson ? jsonInText(value) : undefined) : value;
  return (data === undefined ? String(value) : stringifyJson(data, 2)).split('\n');
}

/** A difference in a carriage return or a trailing space would look like none. */
const reveal = (line: string): string => (/\s$/.test(line) || !line ? JSON.stringify(line) : line);

function shorten(lines: string[]): string[] {
  if (lines.length <= CONTEXT_LINES * 2 + 1) return lines;
  return [...lines.slice(0, CONTEXT_LINES), '…', ...lines.slice(-CONTEXT_LINES)];
}

/** Lines that start with "- " (expected), "+ " (actual) or two spaces. None when the message says it all. */
export function mismatchDiff({ check, expected, actual }: Mismatch): string[] {
  const isData = check === 'structured' && typeof expected === 'object';
  if (check !== 'equals' && !isData) return [];
  const unfold = linesOf(expected, true).join('\n') !== linesOf(actual, true).join('\n');
  const [before, after] = [linesOf(expected, unfold), linesOf(actual, unfold)];
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    added || removed
      ? value.map((line) => `${added ? '+' : '-'} ${reveal(line)}`)
      : shorten(value).map((line) => `  ${line}`),
  );
}
