export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

// The prefix of our placeholders. It is random, so that a server's text cannot imitate one.
const MARK = `exact-${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');
const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

type Write = (indent: number, margin: string) => string;

/** Set only during our own stringify, so that a placeholder never reaches JSON that other code writes. */
let pieces: Write[] | undefined;

/** For a `toJSON` that writes its own JSON text. Gives undefined when the caller is not `stringifyJson`. */
export const verbatim = (write: Write): string | undefined => pieces && `${MARK}#${pieces.push(write) - 1}`;

/** A JSON number that a double would round, such as a 64-bit id. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  /** Without `JSON.rawJSON` (Node 20), a host's own `JSON.stringify` gets the digits as a string. */
  toJSON(): unknown {
    if (rawJSON) return rawJSON(this.digits);
    return pieces ? MARK + this.digits : this.digits;
  }

  toString(): string {
    return this.digits;
  }
}

function markedJson(value: unknown, indent?: number): [json: string, pieces: Write[]] {
  const outer = pieces;
  pieces = [];
  try {
    return [JSON.stringify(value, null, indent) ?? 'null', pieces];
  } finally {
    pieces = outer;
  }
}

/** Prepares a value for the SDK to stringify: exact numbers become placeholders, which `restoreNumbers` replaces. */
export function markNumbers<T>(value: T): T {
  const [json] = rawJSON ? [''] : markedJson(value);
  return json.includes(MARK) ? (JSON.parse(json) as T) : value;
}

export function restoreNumbers(json: string): string {
  return rawJSON ? json : json.replace(MARKED, '$1');
}

export function stringifyJson(value: unknown, indent = 0): string {
  const [json, written] = markedJson(value, indent);
  if (!written.length) return restoreNumbers(json);
  return json.replace(MARKED, (_mark, name: string, at: number) => {
    const write = name.startsWith('#') && written[Number(name.slice(1))];
    if (!write) return name;
    const line = indent ? json.slice(json.lastIndexOf('\n', at) + 1, at) : '';
    return write(indent, line.slice(0, line.length - line.trimStart().length));
  });
}

// Two patterns without quantifiers let the engine skip ahead. As one pattern they cost as much as `JSON.parse`.
const MANY_DIGITS = new RegExp(`\\d${'[\\d.]'.repeat(15)}`);
const LARGE_EXPONENT = /\d[eE][+-]?\d\d\d/;
const mayRound = (text: string): boolean => MANY_DIGITS.test(text) || LARGE_EXPONENT.test(text);

const significand = (number: string): string => number.replace(/[eE].*|[-.]/g, '').replace(/^0+|0+$/g, '');

function wouldRound(number: string): boolean {
  return mayRound(number) && significand(String(Number(number))) !== significand(number);
}

/** `JSON.parse`, except that a number which would lose digits becomes an `ExactNumber`. */
export const parseJson = (text: string): unknown =>
  mayRound(text) ? parseKeeping(text, wouldRound) : JSON.parse(text);

/** As `parseJson`, and a number such as `1.0` keeps its spelling too. To Python that is no integer. */
export const parseAsTyped = (text: string): unknown =>
  parseKeeping(text, (number) => String(Number(number)) !== number);

/** Undoes `parseAsTyped`. */
export const withPlainSpelling = <T>(value: T): T => parseJson(stringifyJson(value)) as T;

function parseKeeping(text: string, isKept: (number: string) => boolean): unknown {
  const rounded: unknown = JSON.parse(text);
  let inString = false;
  let found = false;
  const marked = text.replace(/"|\\.|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || token === '"' || !isKept(token)) return token;
    found = true;
    return `"${MARK}${token}"`;
  });
  if (!found) return rounded;
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value,
  );
}

/** The value with plain numbers only, for code that knows no `ExactNumber`. */
export function roundNumbers(value: unknown): unknown {
  return JSON.parse(stringifyJson(value));
}

/** The object or array that `text` holds, if it holds one. */
export function jsonInText(text: string): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseJson(text) as object;
  } catch {
    return undefined; // Ordinary text that happens to start with a bracket.
  }
}
