import { html, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { ref } from 'lit/directives/ref.js';
import { head, plural } from '../../../../util/format.js';
import { formatPath } from '../../../../util/json/path.js';
import type { JsonTable } from '../../../../util/json/tables.js';
import { type JsonSource, sourceTextOf } from '../../../../util/json/tree-walk.js';
import type { JsonNode } from '../../../../util/json/tree.js';
import { firstIndex, type Hits } from '../../../../util/text/text-search.js';
import type { Work } from '../../../../util/work.js';
import { caption } from '../blocks.js';
import { lazily } from '../lazy.js';
import { currentStart, marked, type Marks } from '../marks.js';
import { type DrawContext, NODE_SPAN, type Part } from './part.js';

const MAX_COLUMNS = 20;
const WIDEST_COLUMN = 40;
const SAMPLED_ROWS = 50;
const CELL_LENGTH = 400;
/** A row is a little taller than a line of text. */
const ROW_LINES = 1.2;

/** An array of like objects, with a row for each and a column for each key. */
export class TablePart implements Part {
  readonly lines: number;
  private columns: string[] = [];

  constructor(
    private readonly source: JsonSource,
    private readonly table: JsonTable,
  ) {
    this.lines = table.rows.length * ROW_LINES;
  }

  draw({ marks }: DrawContext): TemplateResult {
    const { rows, steps } = this.table;
    const wanted = Math.floor((currentStart(marks) ?? -1) / NODE_SPAN);
    const row = rows[firstIndex(rows.length, (at) => rows[at]!.index > wanted) - 1];
    const found = row?.children.find(({ index }) => index === wanted)?.key;
    // A column that is left out comes back while it holds the current hit.
    const columns = (this.columns = this.table.columns.filter((column, at) => at < MAX_COLUMNS || column === found));
    const path = formatPath(steps);
    const left = this.table.columns.length - columns.length;
    const widths = [String(rows.length).length, ...columns.map((column) => this.widthOf(column))];
    const setWidths = (table?: Element): void =>
      (table as HTMLElement | undefined)?.style.setProperty(
        '--_columns',
        widths.map((width) => `calc(${width}ch + 14px)`).join(' '),
      );
    const body = lazily({
      count: rows.length,
      batch: 8,
      wholeLines: 1000 / widths.length,
      draw: (index) => this.rowView(index, marks),
      linesOf: (from, to) => (to - from) * ROW_LINES,
      isWanted: (from, to) => wanted >= rows[from]!.index && wanted <= (rows[to - 1]!.children.at(-1)?.index ?? -1),
    });
    return html`${caption(path, plural(rows.length, 'row'), left > 0 && `${plural(left, 'more column')} in the tree`)}
      <div class="table mono" role="table" aria-label=${path} aria-rowcount=${rows.length + 1} ${ref(setWidths)}>
        <div role="row" aria-rowindex="1">
          ${['#', ...columns].map((column) => html`<div role="columnheader" title=${column}>${column || '""'}</div>`)}
        </div>
        ${body}
      </div>`;
  }

  *search(hits: Hits): Work<void> {
    for (const row of this.table.rows) {
      for (const cell of row.eachChild()) {
        yield* hits.collect(this.textOf(cell), cell.index * NODE_SPAN);
      }
    }
  }

  /** A string's colour replaces its quotes, unless it could pass for another value. */
  private textOf(cell: JsonNode): string {
    const text = sourceTextOf(this.source, cell);
    return cell.type === 'string' && !/^("|true"|false"|null"|-?\d[\d.]*"|[[{])/.test(text.slice(1, 40))
      ? text.slice(1, -1)
      : text;
  }

  private widthOf(column: string): number {
    const cells = this.table.rows.slice(0, SAMPLED_ROWS).concat(this.table.rows.slice(-1));
    const lengths = cells.flatMap((row) => this.cellsOf(row, column)).map((cell) => this.textOf(cell).length);
    return Math.min(
      WIDEST_COLUMN,
      lengths.reduce((a, b) => Math.max(a, b), Math.max(column.length, 2)),
    );
  }

  /** More than one, if the key is repeated. */
  private cellsOf(row: JsonNode, column: string): JsonNode[] {
    return row.children.filter(({ key }) => key === column);
  }

  private rowView(index: number, marks: Marks | undefined): TemplateResult {
    const row = this.table.rows[index]!;
    return html`<div role="row" aria-rowindex=${index + 2}>
      <div role="rowheader" class="muted">${index}</div>
      ${this.columns.map((column) => this.cellView(this.cellsOf(row, column), marks))}
    </div>`;
  }

  private cellView(cells: JsonNode[], marks: Marks | undefined): TemplateResult {
    const start = currentStart(marks) ?? -1;
    const values = cells.map((cell, at) => {
      const base = cell.index * NODE_SPAN;
      // The current hit may lie past what the column shows.
      const from = start >= base + WIDEST_COLUMN / 2 && start < base + NODE_SPAN ? start - base - 8 : 0;
      const text = head(this.textOf(cell).slice(from), CELL_LENGTH);
      return [at ? ' | ' : '', from ? '…' : '', marked(text, base + from, marks)];
    });
    const whole = cells.map((cell) => head(this.textOf(cell), CELL_LENGTH)).join(' | ');
    const tip = whole.length > WIDEST_COLUMN / 2 ? whole : undefined;
    return html`<div role="cell" class=${cells[0]?.type ?? ''} title=${ifDefined(tip)}>${values}</div>`;
  }
}
