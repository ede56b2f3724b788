import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { pairsOf } from '../text/diff.js';
import { isObject, stringifyJson } from './json.js';
import type { PathStep } from './path.js';
import { parseJsonFile } from './syntax.js';

/** An array's item or an object's property, with the comments and space that belong to it. */
interface Member {
  before: string;
  text: string;
  after: string;
}

const COMMENT_OR_COMMA = /(\/\/.*|\/\*[^]*?\*\/)|,/g;
const COMMENTS_TO_LINE_END = /^(?:[ \t]*(?:\/\/.*|\/\*[^]*?\*\/))+(?=[ \t]*[\r\n])/;

const endOf = ({ offset, length }: Node): number => offset + length;

class Rewriter {
  constructor(private readonly source: string) {}

  rewrite(node: Node, old: unknown, value: unknown): string {
    if (stringifyJson(old) === stringifyJson(value)) return this.source.slice(node.offset, endOf(node));
    if (node.children?.length && Array.isArray(old) && Array.isArray(value)) {
      const pairs = pairsOf(old.map(spell), value.map(spell), (a, b) => a === b);
      return this.container(node, pairs, (child, i, j) =>
        child ? this.rewrite(child, old[i], value[j]) : this.fresh(value[j], node.children?.[0]),
      );
    }
    if (!node.children?.length || !isObject(old) || !isObject(value)) return this.fresh(value, node);
    const oldKeys = node.children.map((property) => String(property.children?.[0]?.value));
    const keys = Object.keys(value);
    const indexes = new Map(keys.map((key, j) => [key, j]));
    const pairs: [number?, number?][] = [
      ...oldKeys.map((key, i): [number, number?] => [i, indexes.get(key)]),
      ...keys.flatMap((key, j): [undefined, number][] => (Object.hasOwn(old, key) ? [] : [[undefined, j]])),
    ];
    return this.container(node, pairs, (property, _i, j) => {
      const key = keys[j] ?? '';
      const child = property?.children?.[1];
      if (!property || !child) return `${JSON.stringify(key)}: ${this.fresh(value[key], node.children?.[0])}`;
      return this.source.slice(property.offset, child.offset) + this.rewrite(child, old[key], value[key]);
    });
  }

  /** A new value, indented as the line of `beside` is. */
  private fresh(value: unknown, beside: Node | undefined): string {
    const lineStart = this.source.lastIndexOf('\n', beside?.offset) + 1;
    const indent = /^[ \t]*/.exec(this.source.slice(lineStart, beside?.offset))?.[0] ?? '';
    return stringifyJson(value, 2).replaceAll('\n', `${this.source.includes('\r\n') ? '\r\n' : '\n'}${indent}`);
  }

  private container(
    node: Node,
    pairs: [number?, number?][],
    write: (child: Node | undefined, i: number, j: number) => string,
  ): string {
    const children = node.children ?? [];
    const starts = [node.offset + 1, ...children.map(endOf)];
    const gaps = starts.map((start, i) =>
      this.source.slice(start, children[i]?.offset ?? endOf(node) - 1).replace(COMMENT_OR_COMMA, '$1'),
    );
    const trailing = gaps.map((gap) => COMMENTS_TO_LINE_END.exec(gap)?.[0] ?? '');
    const leading = gaps.map((gap, i) => gap.slice(trailing[i]?.length));
    const spacing = /(\r?\n)?[ \t]*$/.exec(leading[children.length - 1] ?? '')?.[0] ?? '';
    const members = pairs.map(([i = -1, j]): Member => {
      const [before = spacing, after = ''] = i < 0 ? [] : [leading[i], trailing[i + 1]];
      if (j !== undefined) return { before, text: write(children[i], i, j), after };
      // A removed member's comments are kept. Whatever follows a line comment starts on a new line.
      return { before: (before + after).trim() ? before : '', text: '', after: after.trimStart() };
    });
    const last = members.map(({ text }) => Boolean(text)).lastIndexOf(true);
    const body = members.map(({ before, text, after }, n) => before + text + (text && n < last ? ',' : '') + after);
    const [open, close] = node.type === 'array' ? '[]' : '{}';
    const parts = [`${open}${trailing[0]}`, ...body, `${leading.at(-1)}${close}`];
    const ends = [trailing[0], ...members.map(({ after }) => after)];
    let isInComment = false;
    return parts.reduce((text, part, n) => {
      if (!part) return text;
      const lineEnd = isInComment && !/^[ \t]*[\r\n]/.test(part) ? '\n' : '';
      isInComment = Boolean(ends[n]);
      return text + lineEnd + part;
    }, '');
  }
}

const spell = (value: unknown): string => stringifyJson(value);

/** Replaces one value in a hand-written JSON text, and keeps the comments and the layout of the rest. */
export function rewriteValue(text: string, steps: PathStep[], value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, steps);
  if (!node) throw new Error(`There is nothing at ${steps.join('.')}`);
  const old = parseJsonFile(text.slice(node.offset, endOf(node)));
  return text.slice(0, node.offset) + new Rewriter(text).rewrite(node, old, value) + text.slice(endOf(node));
}
