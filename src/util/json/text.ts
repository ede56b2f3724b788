import { TextBuilder } from '../text/text-builder.js';
import { verbatim } from './json.js';

// JSON handled as text, so that key order, repeated keys and number formats survive. The input must be valid JSON.

const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];
const opens = (code: number): boolean => code === 0x7b || code === 0x5b;
const closes = (code: number): boolean => code === 0x7d || code === 0x5d;

/** The end offsets of containers this long are cached, so that descending a path scans the text only once. */
const REMEMBERED_LENGTH = 200;
/** Past this, indenting would cost the square of the depth. */
const MAX_INDENT_LEVELS = 100;

function afterSpace(source: string, at: number): number {
  while (source.charCodeAt(at) <= 0x20) at++;
  return at;
}

export function afterString(source: string, start: number): number {
  for (let quote = source.indexOf('"', start + 1); quote !== -1; quote = source.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (source.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2) return quote + 1;
  }
  return source.length;
}

function afterScalar(source: string, start: number): number {
  if (source.charCodeAt(start) === QUOTE) return afterString(source, start);
  let at = start + 1;
  for (let code; (code = source.charCodeAt(at)) > 0x20 && code !== COMMA && !closes(code);) at++;
  return at;
}

export interface JsonMember {
  key: string;
  /** The key's source text, with its quotes. */
  keyText: string;
  value: JsonText;
}

/** One value inside a JSON text. `stringifyJson` writes it verbatim. */
export class JsonText {
  constructor(
    private readonly source: string,
    readonly start = afterSpace(source, 0),
    readonly end = source.trimEnd().length,
    private readonly ends = new Map<number, number>(),
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** An object's members in their order, repeated keys too. Any other value has none. */
  members(): JsonMember[] {
    const members: JsonMember[] = [];
    if (this.source[this.start] !== '{') return members;
    let keyText: string | undefined;
    for (const value of this.children()) {
      if (keyText !== undefined) members.push({ key: JSON.parse(keyText) as string, keyText, value });
      keyText = keyText === undefined ? value.text : undefined;
    }
    return members;
  }

  /** An array's items. Any other value has none. */
  items(): JsonText[] {
    return this.source[this.start] === '[' ? this.children() : [];
  }

  /** The last member with this key, which is the one that `JSON.parse` keeps. */
  get(key: string): JsonText | undefined {
    return this.members()
      .filter((member) => member.key === key)
      .pop()?.value;
  }

  toJSON(): unknown {
    const { text } = this;
    const write = (indent: number, margin: string): string =>
      indent ? indentJson(text, { indent, margin }) : text.replace(/[\r\n]/g, ' ');
    return verbatim(write) ?? JSON.parse(text);
  }

  /** The direct children. For an object, keys and values alternate. */
  private children(): JsonText[] {
    const { source, ends } = this;
    const children: JsonText[] = [];
    let at = afterSpace(source, this.start + 1);
    while (at < this.end - 1) {
      const end = opens(source.charCodeAt(at)) ? this.afterContainer(at) : afterScalar(source, at);
      children.push(new JsonText(source, at, end, ends));
      at = afterSpace(source, afterSpace(source, end) + 1);
    }
    return children;
  }

  private afterContainer(start: number): number {
    const { source, ends } = this;
    const known = ends.get(start);
    if (known) return known;
    const open = [start];
    let at = start + 1;
    while (open.length && at < source.length) {
      const code = source.charCodeAt(at);
      if (opens(code)) open.push(at);
      at = code === QUOTE ? afterString(source, at) : at + 1;
      const from = closes(code) ? open.pop() : undefined;
      if (from !== undefined && at - from > REMEMBERED_LENGTH) ends.set(from, at);
    }
    return at;
  }
}

export interface Layout {
  /** Spaces for each level: 2 unless given. */
  indent?: number;
  /** Goes before every line but the first. */
  margin?: string;
  /** Stops once the output is longer than this, for a preview. */
  limit?: number;
}

/** Lays JSON text out as `JSON.stringify` would. Only white space changes. */
export function indentJson(text: string, { indent = 2, margin = '', limit = Infinity }: Layout = {}): string {
  const breaks: string[] = [];
  let depth = 0;
  const lineBreak = (): string =>
    (breaks[Math.min(depth, MAX_INDENT_LEVELS)] ??=
      `\n${margin}${' '.repeat(indent * Math.min(depth, MAX_INDENT_LEVELS))}`);
  const laidOut = new TextBuilder();
  for (let at = afterSpace(text, 0); at < text.length && laidOut.length <= limit; at = afterSpace(text, at)) {
    const code = text.charCodeAt(at);
    const next = afterSpace(text, at + 1);
    const start = at++;
    if (opens(code) && closes(text.charCodeAt(next))) {
      laidOut.add(text[start] === '[' ? '[]' : '{}');
      at = next + 1;
    } else if (opens(code) || code === COMMA) {
      if (code !== COMMA) depth++;
      laidOut.add(text, start, at);
      laidOut.add(lineBreak());
    } else if (closes(code)) {
      depth--;
      laidOut.add(lineBreak());
      laidOut.add(text, start, at);
    } else if (code === COLON) laidOut.add(': ');
    else laidOut.add(text, start, (at = afterScalar(text, start)));
  }
  return laidOut.toString();
}

/** JSON text without the white space between its tokens. */
export function compactJson(text: string): string {
  const compact = new TextBuilder();
  let from = 0;
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code > 0x20) at = code === QUOTE ? afterString(text, at) : at + 1;
    else {
      compact.add(text, from, at);
      from = at = afterSpace(text, at);
    }
  }
  return compact.toString() + text.slice(from);
}
