import { html, nothing, type TemplateResult } from 'lit';
import { placeLabel, sidesOf } from '../../../model/compare/diff-text.js';
import type { Difference } from '../../../model/compare/difference.js';
import { looksLikeTiming } from '../../../model/compare/timings.js';
import { type Piece, wordDiff } from '../../../model/compare/words.js';
import { parseJson } from '../../../util/json/json.js';
import { blocksView } from '../result/blocks.js';

const VALUE_LENGTH = 600;
/** Up to this length both values fit on one line, and are read whole. */
const SHORT_LENGTH = 32;

const CAUSES = { uuid: 'UUID', time: 'time of the call', echo: 'id of the request', ignored: 'ignored' };

export interface Ignoring {
  toolName: string;
  /** Absent where the user may not. */
  ignore?: (field: string) => void;
}

/** A line break that is all that changed would look like nothing. */
const piecesView = (pieces: Piece[]): unknown =>
  pieces.map(({ text, isChanged }) => (isChanged ? html`<mark>${text.replaceAll('\r', '␍')}</mark>` : text));

function valuesView(difference: Difference): TemplateResult {
  const { kind, line, isBinary } = difference;
  const [before, after] = sidesOf(difference, VALUE_LENGTH);
  const isShort = !line && !isBinary && Math.max(before.length, after.length) <= SHORT_LENGTH;
  let sides: unknown[] = [before, after];
  if (isBinary) sides = [difference.before, difference.after].map((block) => block && blocksView([parseJson(block)]));
  else if (kind === 'changed' && !isShort) sides = wordDiff(before, after).map(piecesView);
  return html`<div class="values ${isBinary ? 'binary' : isShort ? 'short' : ''}">
    ${kind === 'added' ? nothing : html`<del>${sides[0]}</del>`}
    ${kind === 'removed' ? nothing : html`<ins>${sides[1]}</ins>`}
  </div>`;
}

function placeView(difference: Difference, { toolName, ignore }: Ignoring): TemplateResult {
  const { field, volatile } = difference;
  const label = placeLabel(difference);
  if (!field || volatile || !ignore) return html`<span class="place mono">${label}</span>`;
  const help = `Ignore ${field} whenever outputs of ${toolName} are compared`;
  return html`<button
    class="place mono"
    aria-label="Ignore ${label}"
    aria-description=${help}
    data-tip=${help}
    @click=${() => ignore(field)}
  >
    ${label}
  </button>`;
}

function noteView(difference: Difference, { ignore }: Ignoring): unknown {
  const { kind, volatile, field } = difference;
  if (volatile) return html`<span class="note muted">${CAUSES[volatile]}</span>`;
  if (kind === 'reordered') return html`<span class="note muted">new order</span>`;
  if (!field || !ignore || !looksLikeTiming(difference)) return nothing;
  return html`<span class="note muted"
    >Looks like a timing. <button @click=${() => ignore(field)}>Ignore it</button></span
  >`;
}

/** Where a difference is, and its two sides. */
export function differenceView(difference: Difference, ignoring: Ignoring): TemplateResult {
  return html`<li>${placeView(difference, ignoring)} ${valuesView(difference)} ${noteView(difference, ignoring)}</li>`;
}
