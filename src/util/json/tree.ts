import { isDue, type Work } from '../work.js';
import { afterString } from './text.js';

/** A JSON value as it was written: members keep their order and their repeats, and numbers their spelling. */
export interface JsonNode {
  type: 'object' | 'array' | 'string' | 'literal';
  /** The node's number in document order, from 0, so that per-node state fits in an array. */
  index: number;
  start: number;
  end: number;
  /** A string's characters, or the spelling of a number, `true`, `false` or `null`. */
  value: string;
  /** For an object's member: its key, and how that was written if it has escapes. */
  key?: string;
  keySource?: string;
  children: JsonNode[];
}

export interface JsonTree {
  text: string;
  root: JsonNode;
  size: number;
}

/** Low enough for code that walks a tree to recurse. */
const MAX_DEPTH = 512;
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const PLAIN_STRING = /"[^"\\\p{Cc}]{0,200}"/uy;
const NO_CHILDREN: JsonNode[] = [];

/** Reads tokens. jsonc-parser's scanner is of no use here: one long string with escapes takes it 0.4 s. */
class Scanner {
  at = 0;

  constructor(private readonly text: string) {}

  /** The next character that is not white space. */
  peek(): string {
    let next = this.text.charAt(this.at);
    while (next === ' ' || next === '\n' || next === '\r' || next === '\t') next = this.text.charAt(++this.at);
    return next;
  }

  take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  literal(): string | undefined {
    const start = this.at;
    return this.skip(LITERAL) ? this.text.slice(start, this.at) : undefined;
  }

  string(): string | undefined {
    const { text, at: start } = this;
    if (text[start] !== '"') return undefined;
    if (this.skip(PLAIN_STRING)) return text.slice(start + 1, this.at - 1);
    this.at = afterString(text, start);
    try {
      return JSON.parse(text.slice(start, this.at)) as string;
    } catch {
      return undefined; // Not a JSON string, so the text is not JSON.
    }
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}

/** Undefined when the text is not JSON, or is nested too deep. */
export function* parseTree(text: string): Work<JsonTree | undefined> {
  const scanner = new Scanner(text);
  const open: JsonNode[] = [];
  for (let index = 0; ; index++) {
    let parent = open.at(-1);
    let key: string | undefined;
    let keySource: string | undefined;
    if (parent?.type === 'object') {
      scanner.peek();
      const keyStart = scanner.at;
      key = scanner.string();
      if (key === undefined) return undefined;
      if (scanner.at - keyStart !== key.length + 2) keySource = text.slice(keyStart, scanner.at);
      if (!scanner.take(':')) return undefined;
    }

    const first = scanner.peek();
    const start = scanner.at;
    const type = first === '{' ? 'object' : first === '[' ? 'array' : first === '"' ? 'string' : 'literal';
    const isContainer = type === 'object' || type === 'array';
    const value = isContainer ? '' : type === 'string' ? scanner.string() : scanner.literal();
    if (value === undefined) return undefined;
    const children = isContainer ? [] : NO_CHILDREN;
    let node: JsonNode = { type, index, start, end: scanner.at, value, key, keySource, children };
    parent?.children.push(node);
    if (isDue(1 + (value.length >> 7))) yield;

    if (isContainer) {
      scanner.at++;
      if (open.push(node) > MAX_DEPTH) return undefined;
      if (scanner.peek() !== closerOf(node)) continue;
    }
    while ((parent = open.at(-1)) && scanner.take(closerOf(parent))) {
      node = parent;
      node.end = scanner.at;
      open.pop();
    }
    if (!parent) return scanner.peek() === '' ? { text, root: node, size: index + 1 } : undefined;
    if (!scanner.take(',')) return undefined;
  }
}

const closerOf = ({ type }: JsonNode): string => (type === 'object' ? '}' : ']');

/** An object's member. Of repeated keys the last counts, as it does for `JSON.parse`. */
export const memberOf = (node: JsonNode | undefined, key: string): JsonNode | undefined =>
  node?.children.findLast((child) => child.key === key);
