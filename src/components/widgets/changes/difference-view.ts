import { html, nothing, type TemplateResult } from 'lit';
import { CAUSES, DOUBTS, type Piece, placeLabel, sidesOf } from '../../../model/compare/diff/diff-text.js';
import type { Difference, Span } from '../../../model/compare/difference.js';
import { oneLine } from '../../../util/format.js';
import { parseJson } from '../../../util/json/json.js';
import { blocksView } from '../result/blocks.js';

const VALUE_LENGTH = 600;
/** Up to this length both values fit on one line, and are read whole. */
const SHORT_LENGTH = 32;
/** Up to this many spans of one line can be overruled singly. */
const MOST_SPANS = 4;
const NO_SPAN: Span = [0, 0];

export interface Overruling {
  toolName: string;
  /** Absent where the user may not. */
  overrule?: (names: string[], counts: boolean) => void;
}

/** A line break that is all that changed would look like nothing. */
const piecesView = (pieces: Piece[]): unknown =>
  pieces.map(({ text, isMarked }) =>
    isMarked && pieces.length > 1 ? html`<mark>${text.replaceAll('\r', '␍')}</mark>` : text,
  );

function valuesView(difference: Difference): TemplateResult {
  const { kind, line, isBinary, isText, before = '', after = '' } = difference;
  const isShort = !line && !isBinary && Math.max(before.length, after.length) <= SHORT_LENGTH;
  const quote = isText && !line ? '"' : nothing;
  const sides = isBinary
    ? [before, after].map((block) => block && blocksView([parseJson(block)]))
    : sidesOf(difference, VALUE_LENGTH).map((pieces) => [quote, piecesView(pieces), quote]);
  return html`<div class="values ${isBinary ? 'binary' : isShort ? 'short' : ''}">
    ${kind === 'added' ? nothing : html`<del>${sides[0]}</del>`}
    ${kind === 'removed' ? nothing : html`<ins>${sides[1]}</ins>`}
  </div>`;
}

function buttonsView(difference: Difference, { toolName, overrule }: Overruling): unknown {
  const { names, cause, marks, before = '', after = '' } = difference;
  if (!overrule) return nothing;
  const distinct = [...new Set(names)];
  const groups = distinct.length > 1 && distinct.length <= MOST_SPANS ? distinct.map((name) => [name]) : [distinct];
  const verb = cause ? 'Count' : 'Ignore';
  return groups.map((group) => {
    const [was, now] = [before, after].map((side, n) =>
      side.slice(...(marks?.[n]?.[names.indexOf(group[0] ?? '')] ?? NO_SPAN)),
    );
    const words = groups.length > 1 ? ` “${oneLine(was?.trim() || now?.trim() || ' ', 16)}”` : '';
    const help = `${verb} ${oneLine(group.join(', '), 200)} whenever outputs of ${toolName} are compared`;
    return html`<button
      class="quiet overrule"
      aria-label="${verb} ${placeLabel(difference)}${words}"
      aria-description=${help}
      data-tip=${help}
      @click=${() => overrule(group, Boolean(cause))}
    >
      ${verb}${words}
    </button>`;
  });
}

/** Where a difference is, its two sides, what is known of it, and the way to overrule that. */
export function differenceView(difference: Difference, overruling: Overruling): TemplateResult {
  const { kind, cause, doubt, remark } = difference;
  const notes = [
    kind === 'reordered' && !cause && 'new order',
    cause && CAUSES[cause],
    doubt && DOUBTS[doubt][0],
    remark,
  ];
  const note = notes.filter(Boolean).join(', ');
  return html`<li>
    <span class="place mono">${placeLabel(difference)}</span> ${valuesView(difference)}
    <span class="note muted">${note} ${buttonsView(difference, overruling)}</span>
  </li>`;
}
