import { firstIndex } from '../text-search.js';
import { isDue, type Work } from '../work.js';
import type { PathStep } from './path.js';
import type { JsonNode } from './tree.js';

/** A value and the text that it is a part of. */
export interface JsonSource {
  text: string;
  root: JsonNode;
}

/** A node, and how it was reached. */
export interface Place {
  node: JsonNode;
  parent?: Place;
  /** Its position among its parent's children. */
  position: number;
}

export const spellingOf = ({ text }: JsonSource, { start, end }: JsonNode): string => text.slice(start, end);

export const keySpellingOf = ({ key, keySource }: JsonNode): string => keySource ?? `"${key}"`;

export function childPlace(parent: Place | undefined, position: number): Place | undefined {
  const node = parent?.node.children[position];
  return node && { node, parent, position };
}

/** The place of the node with this `index`. */
export function placeOf(root: JsonNode, index: number): Place {
  for (let place: Place = { node: root, position: 0 }; ;) {
    const { children } = place.node;
    const child = childPlace(place, firstIndex(children.length, (at) => children[at]!.index > index) - 1);
    if (!child) return place;
    place = child;
  }
}

export function stepsTo({ node, parent, position }: Place): PathStep[] {
  return parent ? [...stepsTo(parent), node.key ?? position] : [];
}

/** A node and all that it holds, in the order of the text. */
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

/** Whether two values are spelled alike, but for white space. */
export function* isSpelledAlike(a: JsonSource, b: JsonSource): Work<boolean> {
  if (spellingOf(a, a.root) === spellingOf(b, b.root)) return true;
  const others = nodesOf(b.root);
  for (const node of nodesOf(a.root)) {
    const other = others.next().value as JsonNode;
    if (node.type !== other.type || node.children.length !== other.children.length) return false;
    if (node !== a.root && keySpellingOf(node) !== keySpellingOf(other)) return false;
    const isScalar = node.type === 'string' || node.type === 'literal';
    if (isScalar && spellingOf(a, node) !== spellingOf(b, other)) return false;
    if (isDue()) yield;
  }
  return true;
}
