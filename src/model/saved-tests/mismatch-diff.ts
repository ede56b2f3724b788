import { jsonInText, stringifyJson } from '../../util/json/json.js';
import { lineDiff } from '../../util/text/line-diff.js';
import type { Mismatch } from './types.js';

function linesOf(value: unknown, unfoldJson: boolean): string[] {
  if (value === undefined) return [];
  const data = typeof value === 'string' ? (unfoldJson ? jsonInText(value) : undefined) : value;
  return (data === undefined ? String(value) : stringifyJson(data, 2)).split('\n');
}

/** Lines that start with "- " (expected), "+ " (actual) or two spaces. None when the message says it all. */
export function mismatchDiff({ check, expected, actual }: Mismatch): string[] {
  const isLong = (value: unknown): boolean => typeof value === 'string' && (value.length > 100 || value.includes('\n'));
  const isTemplate = ['like', 'text', 'at'].includes(check) && (isLong(expected) || isLong(actual));
  const isData =
    isTemplate || (['structured', 'like', 'at'].includes(check) && typeof expected === 'object' && expected !== null);
  if (check !== 'equals' && !isData) return [];
  const unfold = linesOf(expected, true).join('\n') !== linesOf(actual, true).join('\n');
  return lineDiff(linesOf(expected, unfold), linesOf(actual, unfold));
}
