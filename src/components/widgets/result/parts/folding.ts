import { childCursor, type NodeCursor } from '../../../../util/json/tree-walk.js';
import type { JsonNode } from '../../../../util/json/tree.js';
import { tracked } from '../../../../util/signals.js';

/** How many lines are open at first. A longer list starts folded, so that the keys after it are in view. */
const FIRST_LINES = 150;
const LONG_STRING = 1000;

/** It folds, and opens as plain text. */
export const isLongString = ({ type, start, end }: JsonNode): boolean => type === 'string' && end - start > LONG_STRING;

export const isFoldable = (node: JsonNode): boolean => node.children.length > 0 || isLongString(node);

/** How many lines opening it adds. */
const linesInside = ({ children, start, end }: JsonNode): number =>
  children.length ? children.length + 1 : Math.ceil((end - start) / 60);

function firstOpen(root: JsonNode): Set<JsonNode> {
  const open = new Set([root]);
  let lines = linesInside(root);
  for (const parent of open) {
    if (parent.children.length > FIRST_LINES) continue;
    for (const node of parent.children.filter(isFoldable)) {
      if (lines + linesInside(node) > FIRST_LINES) continue;
      lines += linesInside(node);
      open.add(node);
    }
  }
  // An object's last member pushes nothing out of view.
  for (let node = root, depth = 0; node.type === 'object' && node.children.length && depth < 4; depth++) {
    node = node.children.at(-1)!;
    if (isFoldable(node)) open.add(node);
  }
  return open;
}

/** Which nodes of a tree are open, and the order of the lines that this makes. */
export class Folding {
  @tracked private open: ReadonlySet<JsonNode>;
  /** Opened for a search's hit, and folded again for the next. */
  private openedForHit: JsonNode[] = [];

  constructor(root: JsonNode) {
    this.open = firstOpen(root);
  }

  isOpen(node: JsonNode): boolean {
    return this.open.has(node);
  }

  toggle(node: JsonNode): void {
    const open = new Set(this.open);
    if (!open.delete(node) && isFoldable(node)) open.add(node);
    this.openedForHit = [];
    this.open = open;
  }

  /** Opens the way to a place, and with `inside` the place too. */
  reveal(cursor: NodeCursor, inside: boolean): void {
    const open = new Set(this.open);
    for (const node of this.openedForHit.splice(0)) open.delete(node);
    for (let step = inside ? cursor : cursor.parent; step; step = step.parent) {
      if (!open.has(step.node)) this.openedForHit.push(step.node);
      open.add(step.node);
    }
    this.open = open;
  }

  /** About how many lines some of a node's children take. */
  linesOf({ children }: JsonNode, from: number, to: number): number {
    const [start, end] = [children[from]!.start, children[to - 1]!.end];
    let lines = to - from;
    for (const node of this.open) if (node.start >= start && node.start < end) lines += linesInside(node);
    return lines;
  }

  /** The last line of a place. */
  last(cursor: NodeCursor): NodeCursor {
    const child = this.isOpen(cursor.node) && childCursor(cursor, cursor.node.children.length - 1);
    return child ? this.last(child) : cursor;
  }

  before(cursor: NodeCursor): NodeCursor {
    const sibling = childCursor(cursor.parent, cursor.position - 1);
    return sibling ? this.last(sibling) : (cursor.parent ?? cursor);
  }

  after(cursor: NodeCursor): NodeCursor {
    let next = this.isOpen(cursor.node) ? childCursor(cursor, 0) : undefined;
    for (let step: NodeCursor | undefined = cursor; step && !next; step = step.parent) {
      next = childCursor(step.parent, step.position + 1);
    }
    return next ?? cursor;
  }
}
