import { formatCount, plural } from '../../util/format.js';
import { parseJson } from '../../util/json/json.js';
import { outputText } from '../calls/content.js';
import type { Comparison, Difference } from './difference.js';
import { excerpts } from './words.js';

const VALUE_LENGTH = 200;
const NAMES_LISTED = 5;

/** Where a difference is: `$.total`, `text, line 3`, `result $._meta.cost`. */
export function placeLabel({ part, path, line }: Difference): string {
  if (part === 'status') return 'status';
  const block = part === 'result' ? /^\$\.content\[(\d+)\]\.text$/.exec(path)?.[1] : undefined;
  let place = part === 'data' ? path : path === '$' ? part : `${part} ${path}`;
  if (block) place = block === '0' ? 'text' : `text of block ${Number(block) + 1}`;
  return line ? `${place}, line ${line}` : place;
}

/** The two sides, to be read: JSON without its layout, a binary block described, and a long value cut at its change. */
export function sidesOf(
  { part, kind, before = '', after = '', line, isBinary }: Difference,
  length: number,
): [string, string] {
  const readable = (side: string): string => {
    if (isBinary && side) return outputText({ output: [parseJson(side)] });
    // A line break in JSON is never inside a string.
    return line || part === 'status' || kind === 'reordered' ? side : side.replace(/\s*\n\s*/g, ' ');
  };
  return isBinary
    ? [readable(before), readable(after)]
    : (excerpts(before, after, length).map(readable) as [string, string]);
}

function describe(difference: Difference): string {
  const sides = sidesOf(difference, VALUE_LENGTH);
  // Quoted, since a space or a line break may be all that differs.
  const [before, after] = difference.line ? sides.map((side) => JSON.stringify(side)) : sides;
  const place = placeLabel(difference);
  if (difference.kind === 'added') return `+ ${place}: ${after}`;
  if (difference.kind === 'removed') return `- ${place}: ${before}`;
  const note = difference.kind === 'reordered' ? ' (order)' : difference.isBinary ? ' (other bytes)' : '';
  return `~ ${place}${note}: ${before} -> ${after}`;
}

/** Such as "3 volatile differences: $.requestId, $.issues[*].seenAt". Empty when there are none. */
export function volatileSummary({ volatile, volatileTotal }: Comparison): string {
  if (!volatileTotal) return '';
  const names = [...new Set(volatile.map((difference) => difference.field ?? placeLabel(difference)))];
  const listed = names.slice(0, NAMES_LISTED).join(', ') + (names.length > NAMES_LISTED ? ', …' : '');
  return `${plural(volatileTotal, 'volatile difference')}: ${listed}`;
}

/** A line for each difference that fits in about `length` characters, and one for the volatile ones. */
export function diffText(comparison: Comparison, length = 2000): string {
  const lines: string[] = [];
  for (const difference of comparison.differences) {
    const line = describe(difference);
    if ((length -= line.length + 1) < 0 && lines.length) break;
    lines.push(line);
  }
  const left = comparison.total - lines.length;
  if (left) lines.push(`… and ${formatCount(left)} more`);
  return [...lines, volatileSummary(comparison)].filter(Boolean).join('\n');
}
