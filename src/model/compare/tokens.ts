import { BoundedMap } from '../../util/bounded-map.js';
import { isDue, type Work } from '../../util/work.js';
import { RUN_FOLDER_PREFIX } from '../product.js';
import { SECOND, TIME_PATTERN } from './times.js';

/** A `mark` is white space or punctuation. The first three are this machine's folders. */
const KINDS = ['run', 'project', 'temporary', 'uuid', 'time', 'duration', 'number', 'word', 'mark'] as const;
export type TokenKind = (typeof KINDS)[number];

export interface Token {
  kind: TokenKind;
  text: string;
  start: number;
}

export const UUID_PATTERN = '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}';
export const NUMBER_PATTERN = String.raw`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`;

const WORD_END = String.raw`(?![\p{L}\p{N}])`;
const PATH_START = String.raw`(?<![\p{L}\p{N}])(?:[A-Za-z]:\\|/(?!/))[^\s"'\x60<>|(),;:=]{0,200}?`;
/** A process's own folder, by its whole path or by its name. */
const RUN_FOLDER = `(?:${PATH_START})?${RUN_FOLDER_PREFIX}[A-Za-z0-9]{6}${WORD_END}`;
const TEMPORARY = String.raw`(?:/private)?(?:/tmp|/var/folders/\w+/[\w+]+/T)|[A-Z]:\\Users\\[^\\\n]{1,64}\\AppData\\Local\\Temp`;

/** By how they are written after a number or at the end of a key, in milliseconds. */
const UNITS: [names: string, ms: number][] = [
  ['ns|nanos|nanoseconds?', 1e-6],
  ['[uµμ]s|micros|microseconds?', 1e-3],
  ['ms|msecs?|millis|milliseconds?', 1],
  ['s|secs?|seconds?', SECOND],
];
const UNIT_PATTERNS = UNITS.map(([names, ms]) => [new RegExp(`^(?:${names})$`, 'i'), ms] as const);
const DURATION = String.raw`\d+(?:\.\d+)? ?(?:${UNITS.map(([names]) => names).join('|')})`;

const WHOLE_NUMBER = new RegExp(`^${NUMBER_PATTERN}$`);
const WHOLE_UUID = new RegExp(`^${UUID_PATTERN}$`);

export const isNumeric = (text: string): boolean => WHOLE_NUMBER.test(text);
export const isUuid = (text: string): boolean => WHOLE_UUID.test(text);
export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** The milliseconds in a number whose unit follows it or ends its key, as in `3 ms` and `tookMs`. */
export function durationIn(text: string, key = ''): number | undefined {
  const [, amount, written] = /^(\d+(?:\.\d+)?(?:e-\d+)?) ?(\p{L}*)$/u.exec(text) ?? [];
  if (amount === undefined) return undefined;
  const unit = written || (/(?:^|[\s_(-]|(?<=[a-z])(?=[A-Z]))([A-Za-z][a-z]*|[A-Z]+)\)?$/.exec(key)?.[1] ?? '');
  const ms = UNIT_PATTERNS.find(([names]) => names.test(unit))?.[1];
  return ms && Number(amount) * ms;
}

/** The ways in which a text may write a folder. */
export function spellingsOfFolder(uri: string): string[] {
  const { pathname } = new URL(uri);
  const encoded = pathname.replace(/\/$/, '');
  const path = decodeURIComponent(encoded);
  const onDrive = /^\/[A-Za-z]:/.test(path) ? [path.slice(1).replaceAll('/', '\\'), path.slice(1)] : [];
  return [...new Set([...onDrive, path, encoded])].filter(Boolean);
}

export const quotePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const compiled = new BoundedMap<string, RegExp>(8);

/** Splits text into the smallest parts that can differ: a time, a folder and a decimal are one each. */
export class Tokenizer {
  private readonly pattern: RegExp;

  /** @param projects Project folders, as `file://` URIs. */
  constructor(projects: (string | undefined)[]) {
    const key = String([...new Set(projects)]);
    this.pattern = compiled.get(key) ?? Tokenizer.compile(projects);
    compiled.set(key, this.pattern);
  }

  private static compile(projects: (string | undefined)[]): RegExp {
    const folders = projects.flatMap((uri) => (uri ? spellingsOfFolder(uri) : [])).sort((a, b) => b.length - a.length);
    const patterns: Record<TokenKind, string> = {
      project: String.raw`(?<![\p{L}\p{N}])(?:${folders.map(quotePattern).join('|') || '(?!)'})(?![\p{L}\p{N}_-])`,
      run: RUN_FOLDER,
      temporary: String.raw`(?<![\p{L}\p{N}])(?:${TEMPORARY})(?![\p{L}\p{N}_-])`,
      uuid: UUID_PATTERN + WORD_END,
      time: TIME_PATTERN,
      duration: DURATION + WORD_END,
      // Neither the dash in an id nor a part of a version is a number's.
      number: String.raw`(?:(?<![\p{L}\p{N}_-])-)?(?:(?<!\d\.)\d+\.\d+(?!\.\d)(?:[eE][+-]?\d+)?|\d+)${WORD_END}`,
      word: String.raw`[\p{L}\p{N}]+`,
      mark: String.raw`\s+|[^]`,
    };
    return new RegExp(KINDS.map((kind) => `(${patterns[kind]})`).join('|'), 'uy');
  }

  *tokens(text: string, from = 0, to = text.length): Work<Token[]> {
    const tokens: Token[] = [];
    for (let start = from; start < to;) {
      this.pattern.lastIndex = start;
      const match = this.pattern.exec(text) as RegExpExecArray;
      const kind = KINDS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1] as TokenKind;
      const found = match[0].slice(0, to - start);
      tokens.push({ kind, text: found, start });
      start += found.length;
      if (isDue(2)) yield;
    }
    return tokens;
  }
}
