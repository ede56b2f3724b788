import { css, html, type TemplateResult } from 'lit';
import { head, plural } from '../../../util/format.js';
import { jsonInText, stringifyJson } from '../../../util/json/json.js';
import { indentJson } from '../../../util/json/text.js';
import { downloadButton } from './download.js';
import { lazily } from './lazy.js';
import { currentStart, marked, type Marks } from './marks.js';

/** Longer text is drawn in pieces. */
const WHOLE_LENGTH = 20_000;
const WHOLE_JSON_LENGTH = 8000;
const PIECE_LENGTH = 1500;
const COLUMNS = 90;
/** Longer JSON is shown as it came, since laying it out cannot be interrupted. */
const PRETTY_LIMIT = 500_000;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*":?|-?\d[\d.eE+-]*|true|false|null)/;

export interface TextOptions {
  isJson?: boolean;
  marks?: Marks;
  /** Where the text begins, in the positions of `marks`. */
  base?: number;
}

function coloured(json: string, base: number, marks: Marks | undefined): unknown {
  let at = base;
  return json.split(TOKEN).map((piece, index) => {
    const content = marked(piece, (at += piece.length) - piece.length, marks);
    if (index % 2 === 0) return content;
    const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'string' : 'literal';
    return html`<span class=${kind}>${content}</span>`;
  });
}

/** About how many lines a text takes, judged by its start. */
export function linesIn(text: string): number {
  const sample = text.slice(0, 2000);
  const lines = sample.split('\n').reduce((sum, { length }) => sum + (Math.ceil(length / COLUMNS) || 1), 0);
  return (lines * text.length) / sample.length || 1;
}

/** Where a piece begins: after a line, or failing that a word. It needs no pass over the text before it. */
function pieceStart(text: string, index: number): number {
  const from = index * PIECE_LENGTH;
  if (!index || from >= text.length) return Math.min(from, text.length);
  const near = text.slice(from, from + PIECE_LENGTH);
  return from + (near.indexOf('\n') + 1 || near.indexOf(' ') + 1 || head(near, 1).length || 2);
}

/** Text as it is. Of a long one, only what is near the view is drawn. */
export function textView(text: string, { isJson, marks, base = 0 }: TextOptions = {}): unknown {
  const piece = (from: number, to: number): TemplateResult => {
    // A piece that begins or ends inside a line may do so inside a string.
    const isWholeLines = (!from || text[from - 1] === '\n') && (to === text.length || text[to - 1] === '\n');
    return html`<pre>${(isJson && isWholeLines ? coloured : marked)(text.slice(from, to), base + from, marks)}</pre>`;
  };
  if (text.length <= (isJson ? WHOLE_JSON_LENGTH : WHOLE_LENGTH)) return piece(0, text.length);
  const count = Math.ceil(text.length / PIECE_LENGTH);
  const linesEach = linesIn(text) / count;
  const wanted = (currentStart(marks) ?? -1) - base;
  return lazily({
    count,
    draw: (index) => piece(pieceStart(text, index), pieceStart(text, index + 1)),
    linesOf: (from, to) => (to - from) * linesEach,
    textOf: (from, to) => text.slice(pieceStart(text, from), pieceStart(text, to)),
    isWanted: (from, to) => wanted >= pieceStart(text, from) && wanted < pieceStart(text, to),
  });
}

/** The bar above a long text: its size, and a way to save it. */
export function longTextBar(text: string, fileName: string): unknown {
  if (text.length <= WHOLE_LENGTH) return undefined;
  return html`<p class="long muted">${plural(text.length, 'character')} ${downloadButton(fileName, () => text)}</p>`;
}

export const laidOut = (json: string): string => (json.length <= PRETTY_LIMIT ? indentJson(json) : json);

/** Text, laid out as JSON when that is what it holds. */
export function smartTextView(text: string): unknown {
  const isJson = text.length <= PRETTY_LIMIT && Boolean(jsonInText(text));
  return [
    longTextBar(text, isJson ? 'output.json' : 'output.txt'),
    textView(isJson ? laidOut(text) : text, { isJson }),
  ];
}

export const valueView = (value: unknown): unknown => smartTextView(stringifyJson(value));

export const codeStyles = css`
  .key {
    color: var(--_purple);
  }
  .string {
    color: var(--_success);
  }
  .literal {
    color: var(--_accent);
  }
  .long {
    display: flex;
    align-items: center;
    gap: 8px;
    padding-bottom: 4px;
    font-size: var(--_small);
  }
`;
