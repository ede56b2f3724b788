import { isDue, type Work } from '../work.js';
import { afterString } from './text.js';

export type JsonType = 'object' | 'array' | 'string' | 'literal';

/** What is kept of each value, in the order of the text. `NEXT` is the index of the first value that it does not hold. */
const [START, END, NEXT, KEY_START, FIELDS] = [0, 1, 2, 3, 4];
const TYPES: Record<string, JsonType | undefined> = { '{': 'object', '[': 'array', '"': 'string' };

const decode = (source: string): string =>
  source.includes('\\') ? (JSON.parse(source) as string) : source.slice(1, -1);

/**
 * A JSON value as it was written: members keep their order and their repeats, and numbers their spelling.
 * Nodes are made on demand, so that a large text costs 16 bytes a value.
 */
export class JsonNode {
  private keptChildren?: JsonNode[];
  private keptValue?: string;

  /** @param index Counts the values of a tree from 0. */
  constructor(
    private readonly text: string,
    private readonly table: Uint32Array,
    readonly index: number,
  ) {}

  get start(): number {
    return this.field(START);
  }

  get end(): number {
    return this.field(END);
  }

  get type(): JsonType {
    return TYPES[this.text.charAt(this.start)] ?? 'literal';
  }

  get source(): string {
    return this.text.slice(this.start, this.end);
  }

  /** A string's characters, or the spelling of a number, `true`, `false` or `null`. */
  get value(): string {
    const { type } = this;
    return type === 'string' ? (this.keptValue ??= decode(this.source)) : type === 'literal' ? this.source : '';
  }

  /** For an object's member: its key as it was written, with the quotes. */
  get keySource(): string | undefined {
    const start = this.field(KEY_START);
    return start ? this.text.slice(start, afterString(this.text, start)) : undefined;
  }

  get key(): string | undefined {
    const { keySource } = this;
    return keySource && decode(keySource);
  }

  /** The same nodes each time. */
  get children(): JsonNode[] {
    return (this.keptChildren ??= [...this.eachChild()]);
  }

  /** New nodes, for a walk that must not keep what it has passed. */
  *eachChild(): Generator<JsonNode> {
    for (let index = this.index + 1; index < this.field(NEXT); index = this.table[index * FIELDS + NEXT] as number) {
      yield new JsonNode(this.text, this.table, index);
    }
  }

  /** The first values at or below this one that hold no others. */
  scalars(limit: number): JsonNode[] {
    const found: JsonNode[] = [];
    for (let index = this.index; index < this.field(NEXT) && found.length < limit; index++) {
      if (this.table[index * FIELDS + NEXT] === index + 1) found.push(new JsonNode(this.text, this.table, index));
    }
    return found;
  }

  private field(offset: number): number {
    return this.table[this.index * FIELDS + offset] as number;
  }
}

export interface JsonTree {
  text: string;
  root: JsonNode;
}

/** Low enough for code that walks a tree to recurse. */
const MAX_DEPTH = 512;
const CLOSERS: Record<string, string | undefined> = { '{': '}', '[': ']' };
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const PLAIN_STRING = /"[^"\\\p{Cc}]{0,200}"/uy;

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

  /** Passes a string, a number, `true`, `false` or `null`. False if there is none. */
  scalar(): boolean {
    return this.string() || this.skip(LITERAL);
  }

  string(): boolean {
    const { text, at: start } = this;
    if (text[start] !== '"') return false;
    if (this.skip(PLAIN_STRING)) return true;
    this.at = afterString(text, start);
    try {
      return typeof JSON.parse(text.slice(start, this.at)) === 'string';
    } catch {
      return false; // Not a JSON string, so the text is not JSON.
    }
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}

function grown(table: Uint32Array): Uint32Array {
  const larger = new Uint32Array(table.length * 2);
  larger.set(table);
  return larger;
}

/** Undefined when the text is not JSON, or is nested too deep. */
export function* parseTree(text: string): Work<JsonTree | undefined> {
  const scanner = new Scanner(text);
  const open: { row: number; closer: string }[] = [];
  let table: Uint32Array = new Uint32Array(FIELDS * (4 + (text.length >> 6)));
  for (let index = 0; ; index++) {
    const row = index * FIELDS;
    if (row === table.length) table = grown(table);
    if (open.at(-1)?.closer === '}') {
      scanner.peek();
      table[row + KEY_START] = scanner.at;
      if (!scanner.string() || !scanner.take(':')) return undefined;
    }

    const closer = CLOSERS[scanner.peek()];
    const start = (table[row + START] = scanner.at);
    if (closer) scanner.at++;
    else if (!scanner.scalar()) return undefined;
    table[row + END] = scanner.at;
    table[row + NEXT] = index + 1;
    if (isDue(1 + ((scanner.at - start) >> 7))) yield;

    if (closer) {
      if (open.push({ row, closer }) > MAX_DEPTH) return undefined;
      if (scanner.peek() !== closer) continue;
    }
    let parent;
    while ((parent = open.at(-1)) && scanner.take(parent.closer)) {
      table[parent.row + END] = scanner.at;
      table[parent.row + NEXT] = index + 1;
      open.pop();
    }
    if (!parent) return scanner.peek() === '' ? { text, root: new JsonNode(text, table, 0) } : undefined;
    if (!scanner.take(',')) return undefined;
  }
}

/** The object or array that a text holds, if it holds one. */
export function* containerIn(text: string): Work<JsonNode | undefined> {
  return /^\s*[[{]/.test(text) ? (yield* parseTree(text))?.root : undefined;
}

/** An object's member. Of repeated keys the last counts, as it does for `JSON.parse`. */
export const memberOf = (node: JsonNode | undefined, key: string): JsonNode | undefined =>
  node?.children.findLast((child) => child.key === key);
