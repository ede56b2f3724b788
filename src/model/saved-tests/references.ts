import { oneLine } from '../../util/format.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { childOf, describeValue, NO_DATA, unfolded } from '../calls/data.js';

export interface StepOutput {
  result: unknown;
  data?: unknown;
  /** It was read from text, so it may stand for a number. */
  isText?: boolean;
}

/** The results of earlier steps, by their `as` names, and the test's variables, by `env:` and theirs. */
export type Scope = ReadonlyMap<string, StepOutput>;

interface Reference {
  source: string;
  name: string;
  keys: string[];
}

const TOKEN = /\$\$\{|\$\{[^}]*\}?/g;
const REFERENCE = /^\$\{\s*([^\s.[\]{}]+)((?:\.[^.[\]{}]+|\[\d+\])*)\}$/;
const LITERAL_HINT = 'For a literal "${", write "$${"';

/** Among the names that a reference may start with, it says that the test may read variables. */
export const ENV = 'env:';
/** This machine's folders, in a test of version 2. */
export const FOLDER_NAMES = ['workspaceFolder', 'runDir'] as const;
export const VARIABLE_PREFIX = 'MCP_TEST_';
const VARIABLE = /^\$\{\s*env:(MCP_TEST_\w+)\}$/;

/** The name in a string that is only one reference to it, such as `${ticket}`. */
export const loneNameOf = (text: string): string | undefined => /^\$\{\s*([^\s.[\]{}]+)\}$/.exec(text)?.[1];

/** The variable that a reference reads, in a test of version 2. */
export const variableOf = (reference: string): string | undefined => VARIABLE.exec(reference)?.[1];

function readReference(source: string): Reference {
  const [, name, path = ''] = REFERENCE.exec(source) ?? [];
  if (name === undefined) {
    throw new Error(`${oneLine(source, 60)} is not a reference such as \${name.data.id}. ${LITERAL_HINT}`);
  }
  return { source, name, keys: path.trimEnd().match(/[^.[\]]+/g) ?? [] };
}

/** Throws unless each reference in `text` is well formed and starts with one of `names`. */
export function checkReferences(text: string, names: ReadonlySet<string>): void {
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '$${') continue;
    const { source, name } = readReference(token);
    if (name.startsWith(ENV) && names.has(ENV)) {
      if (variableOf(token)) continue;
      throw new Error(
        `${source} is refused: a test can read only variables named ${VARIABLE_PREFIX}*. ${LITERAL_HINT}`,
      );
    }
    if (name.startsWith(ENV) && !names.has(name)) {
      throw new Error(
        `${source} needs "version": 2 in the test, and a name that starts with ${VARIABLE_PREFIX}. ${LITERAL_HINT}`,
      );
    }
    if (names.has(name)) continue;
    const needed = FOLDER_NAMES.some((folder) => folder === name)
      ? '"version": 2 in the test'
      : `an earlier step with "as": "${name}"${names.has(ENV) ? ` or <id:${name}>` : ''}`;
    throw new Error(`${source} needs ${needed}. ${LITERAL_HINT}`);
  }
}

const ABSENT: Record<string, string | undefined> = {
  workspaceFolder: 'a page does not know where its folder is. Run it with "test", under "open" or in VS Code',
  runDir: 'only a stdio server that the inspector starts has a run folder',
};

/** A reference leads nowhere. */
export class MissingValueError extends Error {}

function lookUp(token: string, scope: Scope): unknown {
  const { source, name, keys } = readReference(token);
  const missing = (why: string): Error => new MissingValueError(`Cannot fill in ${source}: ${why}`);
  const output = scope.get(name);
  if (!output) throw missing(ABSENT[name] ?? `the step "${name}" gave no result`);
  // A result's own "data" key comes first, since that is what such a reference has always read.
  const readsData = keys[0] === 'data' && childOf(output.result, 'data') === undefined;
  if (readsData && output.data === undefined) throw missing(NO_DATA);
  let value = readsData ? { data: output.data } : output.result;
  let path = name;
  for (const key of keys) {
    value = unfolded(value);
    if (childOf(value, key) === undefined) throw missing(`${path} has no "${key}"; ${describeValue(value)}`);
    value = childOf(value, key);
    path += `.${key}`;
  }
  return value;
}

/** Replaces each reference in one pass, so that a server's text is never read as a reference. */
export function replaceReferences(text: string, replace: (token: string) => string): string {
  return text.replace(TOKEN, (token) => (token === '$${' ? '${' : replace(token)));
}

/** A text's literal parts, unescaped, at even places, and its references at odd ones. */
export function splitReferences(text: string): string[] {
  const parts: string[] = [];
  let [literal, position] = ['', 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    literal += text.slice(position, index);
    position = index + token.length;
    if (token !== '$${') parts.push(literal, token);
    literal = token === '$${' ? `${literal}\${` : '';
  }
  return [...parts, literal + text.slice(position)];
}

/** Fills references in as text. `quote` prepares each value for its place. */
export function fillText(text: string, scope: Scope, quote = (value: string): string => value): string {
  return replaceReferences(text, (token) => {
    const value = lookUp(token, scope);
    return quote(typeof value === 'string' ? value : stringifyJson(value));
  });
}

export function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** Fills references in throughout a value. A string that is only one reference keeps that value's type. */
export function fillValue<T>(value: T, scope: Scope, quote = (text: string): string => text): T {
  return mapStrings(value, (text) =>
    REFERENCE.test(text) ? mapStrings(lookUp(text, scope), quote) : fillText(text, scope, quote),
  ) as T;
}

/** The value, written so that filling it in gives it back unchanged. */
export function escapeReferences<T>(value: T): T {
  return mapStrings(value, (text) => text.replaceAll('${', () => '$${')) as T;
}

export const hasReference = (value: unknown): boolean =>
  typeof value === 'string' && (value.match(TOKEN) ?? []).some((token) => token !== '$${');
