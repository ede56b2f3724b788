import { firstIndex } from '../text/text-search.js';
import { isDue, type Work } from '../work.js';
import type { PathStep } from './path.js';
import type { JsonNode } from './tree.js';

/** A value and the text that it is a part of. */
export interface JsonSource {
  text: string;
  root: JsonNode;
}

/** A node with its chain of ancestors. */
export interface NodeCursor {
  node: JsonNode;
  parent?: NodeCursor;
  /** Its position among its parent's children. */
  position: number;
}

export const sourceTextOf = ({ text }: JsonSource, { start, end }: JsonNode): string => text.slice(start, end);

export const keyTextOf = ({ keySource = '' }: JsonNode): string => keySource;

export function childCursor(parent: NodeCursor | undefined, position: number): NodeCursor | undefined {
  const node = parent?.node.children[position];
  return node && { node, parent, position };
}

/** The cursor at the node with this `index`. */
export function cursorAt(root: JsonNode, index: number): NodeCursor {
  for (let cursor: NodeCursor = { node: root, position: 0 }; ;) {
    const { children } = cursor.node;
    const child = childCursor(cursor, firstIndex(children.length, (at) => children[at]!.index > index) - 1);
    if (!child) return cursor;
    cursor = child;
  }
}

export function stepsTo({ node, parent, position }: NodeCursor): PathStep[] {
  return parent ? [...stepsTo(parent), node.key ?? position] : [];
}

/** A node and its descendants, in document order. */
export function* nodesOf(root: JsonNode): Generator<JsonNode> {
  const open = [[root].values()];
  for (let siblings; (siblings = open.at(-1));) {
    const { value: node } = siblings.next();
    if (!node) open.pop();
    else {
      yield node;
      if (node.children.length) open.push(node.children.values());
    }
  }
}

/** Whether two values have the same source text, ignoring white space. */
export function* hasSameText(a: JsonSource, b: JsonSource): Work<boolean> {
  if (sourceTextOf(a, a.root) === sourceTextOf(b, b.root)) return true;
  const others = nodesOf(b.root);
  for (const node of nodesOf(a.root)) {
    const other = others.next().value as JsonNode;
    if (node.type !== other.type || node.children.length !== other.children.length) return false;
    if (node !== a.root && keyTextOf(node) !== keyTextOf(other)) return false;
    const isScalar = node.type === 'string' || node.type === 'literal';
    if (isScalar && sourceTextOf(a, node) !== sourceTextOf(b, other)) return false;
    if (isDue()) yield;
  }
  return true;
}
