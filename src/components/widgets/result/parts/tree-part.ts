import { html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { ref } from 'lit/directives/ref.js';
import { oneLine, plural } from '../../../../util/format.js';
import { formatPath } from '../../../../util/json/path.js';
import {
  childCursor,
  type JsonSource,
  keyTextOf,
  nodesOf,
  type NodeCursor,
  cursorAt,
  sourceTextOf,
  stepsTo,
} from '../../../../util/json/tree-walk.js';
import type { JsonNode } from '../../../../util/json/tree.js';
import { tracked } from '../../../../util/signals.js';
import { Hits } from '../../../../util/text/text-search.js';
import { isDue, type Work } from '../../../../util/work.js';
import { textView } from '../code.js';
import { lazily } from '../lazy.js';
import { marked, scrollTo } from '../marks.js';
import { Folding, isFoldable, isLongString } from './folding.js';
import { type DrawContext, NODE_SPAN, type Part, type PickedValue } from './part.js';

const PAGE = 10;
const PREVIEW_LENGTH = 200;
/** A list this short needs no count. */
const SHORT_LENGTH = 60;
/** Past this, indenting would leave no room for the text. */
const MAX_INDENT = 14;

let trees = 0;

/** JSON as a tree that folds. Keys and values are spelled as they came, and only the open lines near the view exist. */
export class TreePart implements Part {
  readonly lines: number;
  @tracked private selected?: NodeCursor;
  private readonly id = `tree-${++trees}`;
  private readonly folding: Folding;
  /** Set by a key, so that the selected line scrolls into view once. */
  private onSelectedLine?: (line: Element | undefined) => void;

  constructor(readonly source: JsonSource) {
    const { root } = source;
    this.folding = new Folding(root);
    this.lines = Math.min(root.children.length + 2, 200);
  }

  draw(drawing: DrawContext): TemplateResult {
    const { selected, source } = this;
    const root = { node: source.root, position: 0 };
    const onFocus = ({ target }: Event): void => {
      if (!this.selected && (target as Element).matches(':focus-visible')) this.select(root, drawing);
    };
    return html`<div
      class="tree mono"
      role="tree"
      aria-label="JSON"
      tabindex="0"
      aria-activedescendant=${ifDefined(selected && `${this.id}-${selected.node.index}`)}
      @focus=${onFocus}
      @keydown=${(event: KeyboardEvent) => this.onKey(event, this.selected ?? root, drawing)}
    >
      ${this.nodeView(root, 1, drawing)}
    </div>`;
  }

  *search(hits: Hits): Work<void> {
    const { root, text } = this.source;
    const before = hits.starts.length;
    for (const node of nodesOf(root)) yield* hits.collect(this.lineOf(node), node.index * NODE_SPAN);
    if (hits.starts.length > before) return;
    // A folded row shows the text as it came, in which a match may span lines. The line where it begins is marked.
    const spelled = new Hits(hits.pattern);
    yield* spelled.collect(text.slice(root.start, root.end), root.start);
    let next = 0;
    for (const node of spelled.starts.length ? nodesOf(root) : []) {
      const end = node.type === 'object' || node.type === 'array' ? node.start + 1 : node.end;
      const first = next;
      while ((spelled.starts[next] ?? Infinity) < end) next++;
      if (next > first) hits.add(node.index * NODE_SPAN, this.lineOf(node).length);
      if (isDue()) yield;
    }
  }

  reveal(position: number): PickedValue {
    const cursor = cursorAt(this.source.root, Math.floor(position / NODE_SPAN));
    const isInText = isLongString(cursor.node) && position % NODE_SPAN >= this.labelOf(cursor.node).length;
    this.folding.reveal(cursor, isInText);
    this.onSelectedLine = undefined;
    this.selected = cursor;
    return this.valueAt(cursor);
  }

  private lineOf(node: JsonNode): string {
    return this.labelOf(node) + this.textOf(node);
  }

  private labelOf(node: JsonNode): string {
    return node.key === undefined || node === this.source.root ? '' : `${keyTextOf(node)}: `;
  }

  /** What follows a line's label. */
  private textOf(node: JsonNode): string {
    if (isLongString(node)) return node.value;
    if (node.type === 'object' || node.type === 'array') {
      return (node.type === 'object' ? '{}' : '[]').slice(0, node.children.length ? 1 : 2);
    }
    return sourceTextOf(this.source, node);
  }

  private valueAt(cursor: NodeCursor): PickedValue {
    const { node } = cursor;
    return {
      path: formatPath(stepsTo(cursor)),
      text: () => (node.type === 'string' ? node.value : sourceTextOf(this.source, node)),
    };
  }

  private select(cursor: NodeCursor, drawing: DrawContext): void {
    let isNew = true;
    this.onSelectedLine = (line) => {
      if (line && isNew) scrollTo(line, 'nearest');
      if (line) isNew = false;
    };
    this.selected = cursor;
    drawing.pick(this.valueAt(cursor));
  }

  private onKey(event: KeyboardEvent, cursor: NodeCursor, drawing: DrawContext): void {
    const { folding } = this;
    const { node, parent } = cursor;
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (event.key === 'c' && !event.altKey && !String(getSelection())) drawing.copy(this.valueAt(cursor).text());
      return;
    }
    const root = { node: this.source.root, position: 0 };
    const page = (step: (from: NodeCursor) => NodeCursor): NodeCursor =>
      Array.from({ length: PAGE }).reduce<NodeCursor>(step, cursor);
    const toggle = (): NodeCursor => (folding.toggle(node), cursor);
    const moves: Record<string, () => NodeCursor> = {
      ArrowDown: () => folding.after(cursor),
      ArrowUp: () => folding.before(cursor),
      ArrowRight: () => (folding.isOpen(node) ? (childCursor(cursor, 0) ?? cursor) : toggle()),
      ArrowLeft: () => (folding.isOpen(node) ? toggle() : (parent ?? cursor)),
      PageDown: () => page((from) => folding.after(from)),
      PageUp: () => page((from) => folding.before(from)),
      Home: () => root,
      End: () => folding.last(root),
      Enter: toggle,
      ' ': toggle,
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    this.select(move(), drawing);
  }

  private nodeView(cursor: NodeCursor, level: number, drawing: DrawContext): TemplateResult {
    const { node, parent, position } = cursor;
    const isOpen = this.folding.isOpen(node) && isFoldable(node);
    const isSelected = this.selected?.node === node;
    const siblings = parent?.node.children.length ?? 1;
    const comma = position < siblings - 1 ? ',' : '';
    const label = this.labelOf(node);
    const base = node.index * NODE_SPAN;
    const key = label && html`<span class="key">${marked(label, base, drawing.marks)}</span>`;
    const value = this.valueView(node, isOpen, comma, base + label.length, drawing);
    const onClick = (): void => {
      // A drag selects text.
      if (!String(getSelection())) this.folding.toggle(node);
      this.select(cursor, drawing);
    };
    // prettier-ignore
    return html`<div
        id="${this.id}-${node.index}"
        role="treeitem"
        aria-level=${level}
        aria-posinset=${position + 1}
        aria-setsize=${siblings}
        aria-expanded=${ifDefined(isFoldable(node) ? isOpen : undefined)}
        aria-selected=${isSelected}
        data-index=${ifDefined(parent?.node.type === 'array' && isFoldable(node) ? position : undefined)}
        @click=${onClick}
        ${ref(isSelected ? this.onSelectedLine : undefined)}
      >${key}${value}</div>${isOpen ? this.insideView(cursor, level, comma, drawing) : nothing}`;
  }

  private valueView(node: JsonNode, isOpen: boolean, comma: string, base: number, { marks }: DrawContext): unknown {
    const { type, children, start, end, value } = node;
    if (!isFoldable(node)) return html`<span class=${type}>${marked(this.textOf(node), base, marks)}</span>${comma}`;
    const size = children.length
      ? plural(children.length, type === 'array' ? 'item' : 'key')
      : plural(value.length, 'character');
    const opener = children.length ? marked(this.textOf(node), base, marks) : '';
    if (isOpen) return html`${opener}<span class="size" data-size=${size}></span>`;
    const from = start + (children.length ? 1 : 0);
    const preview = oneLine(this.source.text.slice(from, Math.min(end, from + PREVIEW_LENGTH * 8 + 1)), PREVIEW_LENGTH);
    const count =
      type === 'object' || end - start < SHORT_LENGTH ? nothing : html`<span class="size" data-size=${size}></span>`;
    return html`${opener}${count}<span class="muted">${preview}</span>`;
  }

  private insideView(cursor: NodeCursor, level: number, comma: string, drawing: DrawContext): TemplateResult {
    const { node } = cursor;
    const { children } = node;
    if (!children.length) {
      const base = node.index * NODE_SPAN + this.labelOf(node).length;
      return html`<div class="inside string">${textView(node.value, { marks: drawing.marks, base })}</div>`;
    }
    const lines = lazily({
      count: children.length,
      batch: 16,
      draw: (at) => this.nodeView(childCursor(cursor, at)!, level + 1, drawing),
      linesOf: (from, to) => this.folding.linesOf(node, from, to),
      isWanted: (from, to) => {
        const start = this.selected?.node.start ?? -1;
        return start >= children[from]!.start && start < children[to - 1]!.end;
      },
    });
    return html`<div class=${level < MAX_INDENT ? 'inside' : ''}>${lines}</div>
      <div class="closer" aria-hidden="true">${node.type === 'object' ? '}' : ']'}${comma}</div>`;
  }
}
