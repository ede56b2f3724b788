import { formatCount, head, plural } from '../../../util/format.js';
import { parseJson } from '../../../util/json/json.js';
import { outputText } from '../../calls/content.js';
import type { Cause, Comparison, Difference, Doubt, Span } from '../difference.js';
import { groupBy } from '../../../util/group.js';

const VALUE_LENGTH = 200;
const NAMES_LISTED = 4;
/** How much is kept in front of the first change in a long text. */
const LEAD = 60;

/** How each kind of noise is known. */
export const CAUSES: Record<Cause, string> = {
  measured: 'varies between control runs',
  order: 'its order varies between control runs',
  jitter: 'float jitter between control runs',
  setup: 'an id from the setup',
  time: 'a time of the run',
  moved: 'moved with the call',
  timing: 'a timing within the call',
  folder: "this machine's folder",
  echo: "the request's id",
  ignored: 'ignored by you',
};

/** A few words for a row, and the sentence that follows the places. */
export const DOUBTS: Record<Doubt, [brief: string, reason: string]> = {
  flaky: ['flaky', 'is flaky: further runs of the same code did not agree.'],
  'new-noise': [
    'varies now',
    'varies between runs, but that was first seen after the code changed, so an edit may be the cause.',
  ],
  state: [
    'not reproducible',
    'is different on a fresh process of the rated code too, so it depends on earlier calls, or on data that changed.',
  ],
  setup: [
    'may be lost state',
    'may be lost state: the rated call came after calls that may write, and nothing shows that its answer survives a restart.',
  ],
  process: [
    'may be new in each process',
    'is an id that may be new in each process, and no second process could be used to find out.',
  ],
  float: ['may be jitter', "is in a float's last digits, and the code is the same."],
  unchecked: ['not confirmed', 'may be noise, or the effect of other calls.'],
  time: ['may follow the clock', 'may follow the clock, but it moved too little to tell.'],
  folder: ['may be another checkout', "holds this project's folder, and the rated call may have been made in another."],
  moved: [
    'other data',
    "may come from other data: the server's fixture or its data folder has changed since the rating. Look at the answer, and rate it again.",
  ],
  'too-many': ['not measured', 'was not measured, since the answers differ in too many places.'],
};

/** Where a difference is: `$.total`, `text, line 3`, `result $._meta.cost`. */
export function placeLabel({ part, path, line }: Difference): string {
  if (part === 'status') return 'status';
  const block = part === 'result' ? /^\$\.content\[(\d+)\]\.text$/.exec(path)?.[1] : undefined;
  let place = part === 'data' ? path : path === '$' ? part : `${part} ${path}`;
  if (block) place = block === '0' ? 'text' : `text of block ${Number(block) + 1}`;
  return line ? `${place}, line ${line}` : place;
}

/** The places of some differences, with one name for all the items of a list. */
function placesOf(differences: Difference[]): string {
  const names = [
    ...new Set(
      differences.map((it) =>
        placeLabel(it)
          .replace(', line', ' line')
          .replace(/\[\d+\]/g, '[*]'),
      ),
    ),
  ];
  return names.slice(0, NAMES_LISTED).join(', ') + (names.length > NAMES_LISTED ? ', …' : '');
}

/** Why a verdict is `unknown`. */
export function reasonFor(doubtful: Difference[], obstacle = 'No control run has checked that yet.'): string {
  const sentences = groupBy(doubtful, ({ doubt = 'too-many' }) => doubt).map(
    ([doubt, group]) =>
      `The difference at ${placesOf(group)} ${DOUBTS[doubt][1]}${doubt === 'unchecked' ? ` ${obstacle}` : ''}`,
  );
  return sentences.join(' ') || 'The answers differ in too many places to check them all.';
}

export interface Piece {
  text: string;
  isMarked: boolean;
}

function sharedStart(before: string, after: string): number {
  let at = 0;
  while (at < before.length && before.charCodeAt(at) === after.charCodeAt(at)) at++;
  return at;
}

/** At most `length` characters of a text, from just before `focus`. */
function excerpt(text: string, marks: Span[], focus: number, length: number): Piece[] {
  const start = text.length > length ? head(text, Math.max(0, focus - Math.min(LEAD, length >> 2))).length : 0;
  const end = start + head(text.slice(start), length).length;
  const cuts = [start, ...marks.flat().map((at) => Math.min(end, Math.max(start, at))), end];
  const pieces = cuts.slice(1).map((cut, n) => ({ text: text.slice(cuts[n], cut), isMarked: n % 2 === 1 }));
  const dots = (isCut: boolean): Piece => ({ text: isCut ? '…' : '', isMarked: false });
  return [dots(start > 0), ...pieces, dots(end < text.length)].filter((piece) => piece.text);
}

/** The two sides, to be read: JSON without its layout, a binary block described, and a long value cut at its change. */
export function sidesOf({ before = '', after = '', marks, isText, isBinary }: Difference, length: number): Piece[][] {
  const shared = marks ? 0 : sharedStart(before, after);
  return [before, after].map((side, n) => {
    if (isBinary) return side ? [{ text: outputText({ output: [parseJson(side)] }), isMarked: false }] : [];
    const pieces = excerpt(side, marks?.[n] ?? [], marks?.[n]?.[0]?.[0] ?? shared, length);
    // A line break in JSON is never inside a string.
    return isText ? pieces : pieces.map((piece) => ({ ...piece, text: piece.text.replace(/\s*\n\s*/g, ' ') }));
  });
}

export function describeDifference(difference: Difference): string {
  const { kind, isText, isBinary, doubt, remark } = difference;
  const sides = sidesOf(difference, VALUE_LENGTH).map((pieces) => pieces.map(({ text }) => text).join(''));
  // Quoted, since a space or a line break may be all that differs.
  const [before, after] = isText ? sides.map((side) => JSON.stringify(side)) : sides;
  const place =
    placeLabel(difference) +
    (kind === 'reordered' ? ' (order)' : isBinary && kind === 'changed' ? ' (other bytes)' : '');
  const note = doubt ? DOUBTS[doubt][0] : remark;
  const line =
    { added: `+ ${place}: ${after}`, removed: `- ${place}: ${before}` }[kind as string] ??
    `~ ${place}: ${before} -> ${after}`;
  return note ? `${line} (${note})` : line;
}

/** Such as "Noise in 3 places: $.traceId (varies between control runs); $.at (a time of the run)". Empty if there is none. */
export function volatileSummary({ volatile, volatileTotal }: Comparison): string {
  if (!volatileTotal) return '';
  const groups = groupBy(volatile, ({ cause = 'measured' }) => cause).map(
    ([cause, group]) => `${placesOf(group)} (${CAUSES[cause]})`,
  );
  return `Noise in ${plural(volatileTotal, 'place')}: ${groups.join('; ')}`;
}

/** A line for each difference that fits in about `length` characters, and one for the noise. */
export function diffText(comparison: Comparison, length = 2000): string {
  const lines: string[] = [];
  for (const difference of comparison.differences) {
    const line = describeDifference(difference);
    if ((length -= line.length + 1) < 0 && lines.length) break;
    lines.push(line);
  }
  const left = comparison.total - lines.length;
  if (left) lines.push(`… and ${formatCount(left)} more`);
  return [...lines, volatileSummary(comparison)].filter(Boolean).join('\n');
}
