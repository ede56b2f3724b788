import { printParseErrorCode, visit } from 'jsonc-parser';
import { isObject, parseAsTyped, parseJson, type JsonObject } from './json.js';

export class JsonSyntaxError extends Error {
  override name = 'JsonSyntaxError';

  constructor(
    readonly reason: string,
    text: string,
    readonly offset: number,
    readonly length = 1,
  ) {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    super(`${reason} (line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1})`);
  }
}

/** Twice what a server may send, so that a file can hold any result, and far below where stacks overflow. */
const MAX_DEPTH = 512;
const TOO_DEEP = `The JSON is nested deeper than the limit of ${MAX_DEPTH} levels`;

export function isTooDeep(value: unknown, levels = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  // Plain loops, since a list of each object's values costs as much as parsing it did.
  if (Array.isArray(value)) return value.some((item) => isTooDeep(item, levels - 1));
  for (const key in value) if (isTooDeep((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

const REASONS: Record<string, string> = {
  InvalidCommentToken: 'JSON does not allow comments',
  InvalidNumberFormat: 'This is not a JSON number',
  UnexpectedEndOfNumber: 'This number is not finished',
  PropertyNameExpected: 'Expected a property name in double quotes',
  ValueExpected: 'Expected a value',
  ColonExpected: 'Expected a colon',
  CommaExpected: 'Expected a comma',
  CloseBraceExpected: 'Expected a closing }',
  CloseBracketExpected: 'Expected a closing ]',
  EndOfFileExpected: 'Unexpected text after the end of the JSON',
  UnexpectedEndOfComment: 'This comment is not closed',
  UnexpectedEndOfString: 'This string has no closing quote',
  InvalidUnicode: 'A \\u escape needs four hex digits',
  InvalidEscapeCharacter: 'Invalid escape; write a backslash as \\\\',
  InvalidCharacter: 'A tab or control character inside a string must be escaped',
};

function explain(text: string, code: string, offset: number, length: number): JsonSyntaxError {
  const token = text.slice(offset, offset + length);
  const before = text.slice(0, offset).trimEnd();
  if (/^[}\]]/.test(token) && before.endsWith(',')) {
    return new JsonSyntaxError('JSON does not allow a trailing comma', text, before.length - 1);
  }
  let reason = REASONS[code] ?? `Unexpected ${JSON.stringify(token.slice(0, 20))}; text needs double quotes`;
  if (/^(<{7}|={7}|>{7})/.test(token)) reason = 'The text holds git conflict markers';
  else if (token.startsWith('```')) reason = 'A Markdown code fence is not JSON; remove it';
  else if (/^[“”„‘’]/.test(token)) reason = 'Curly quotes are not JSON; use straight double quotes';
  else if (token.startsWith("'")) reason = 'JSON needs double quotes, not single ones';
  else if (/^[\u00a0\u200b\ufeff]/.test(token)) reason = 'An invisible or non-breaking space is not JSON';
  else if (offset >= text.trimEnd().length) reason = `The JSON ends too early. ${reason}`;
  return new JsonSyntaxError(reason, text, offset, length);
}

/** Throws the first syntax error. With `lenient`, returns the text without comments and trailing commas. */
function scan(text: string, lenient: boolean): string {
  const cuts: [offset: number, length: number][] = [];
  let comma: number | undefined;
  const valueSeen = (): void => void (comma = undefined);
  let depth = 0;
  const opened = (offset: number): void => {
    if (++depth > MAX_DEPTH) throw new JsonSyntaxError(TOO_DEEP, text, offset);
    valueSeen();
  };
  const closed = (): void => {
    depth--;
    if (comma !== undefined) cuts.push([comma, 1]);
    valueSeen();
  };
  visit(
    text,
    {
      onError: (code, offset, length) => {
        throw explain(text, printParseErrorCode(code), offset, length);
      },
      onComment: (offset, length) => void cuts.push([offset, length]),
      onSeparator: (separator, offset) => void (comma = separator === ',' ? offset : undefined),
      onLiteralValue: valueSeen,
      onObjectBegin: opened,
      onArrayBegin: opened,
      onObjectEnd: closed,
      onArrayEnd: closed,
    },
    { disallowComments: !lenient, allowTrailingComma: lenient },
  );
  let clean = '';
  let position = 0;
  for (const [offset, length] of cuts.sort((a, b) => a[0] - b[0])) {
    clean += text.slice(position, offset);
    position = offset + length;
  }
  return clean + text.slice(position);
}

export interface ParsedJson {
  value: unknown;
  /** The text as strict JSON. */
  json: string;
}

function parse(text: string, lenient: boolean): ParsedJson {
  try {
    const value = parseJson(text);
    if (!isTooDeep(value)) return { value, json: text };
  } catch {
    // The engine's own message gives neither a usable place nor a cause. The scan gives both.
  }
  const json = scan(text, lenient);
  return { value: parseJson(json), json };
}

/** Strict JSON. Throws a `JsonSyntaxError` that names the place and the cause. */
export function parseStrictJson(text: string): unknown {
  return parse(text, false).value;
}

/** A file that people edit: a byte-order mark, comments and trailing commas are fine. */
export function readJsonFile(text: string): ParsedJson {
  return parse(text.replace(/^\ufeff/, ''), true);
}

export const parseJsonFile = (text: string): unknown => readJsonFile(text).value;

/** A tool's arguments. Blank text means none. */
export function parseArguments(text: string): JsonObject {
  if (!text.trim()) return {};
  const value = parseStrictJson(text);
  if (isObject(value)) return value;
  throw new JsonSyntaxError('Arguments must be a JSON object, such as {"name": "value"}', text, 0, text.length);
}

/** A tool's arguments, to be sent as they were typed. */
export function argumentsAsTyped(text: string): JsonObject {
  const checked = parseArguments(text);
  return text.trim() ? (parseAsTyped(text) as JsonObject) : checked;
}

/** `JSON.parse` keeps the last of two equal keys, which would drop a setting silently. */
export function refuseRepeatedKeys(text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset, length) {
      if (open.at(-1)?.has(key)) throw new JsonSyntaxError(`The key "${key}" is given twice`, text, offset, length);
      open.at(-1)?.add(key);
    },
  });
}
