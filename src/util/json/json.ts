export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

// Random, so that no text from a server can pose as a marked number.
const MARK = `exact-${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');
const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

/** A JSON number that a double would round, such as a 64-bit id. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  /** Without `JSON.rawJSON` (Node 20) this leaves a mark for `restoreNumbers`. */
  toJSON(): unknown {
    return rawJSON ? rawJSON(this.digits) : MARK + this.digits;
  }

  toString(): string {
    return this.digits;
  }
}

/** Finishes a `JSON.stringify` that someone else ran over a value with exact numbers. */
export function restoreNumbers(json: string): string {
  return rawJSON ? json : json.replace(MARKED, '$1');
}

export function stringifyJson(value: unknown, indent?: number): string {
  return restoreNumbers(JSON.stringify(value, null, indent) ?? 'null');
}

// Spelled out and kept apart, these let the engine skip ahead. As one pattern they cost as much as `JSON.parse`.
const MANY_DIGITS = new RegExp(`\\d${'[\\d.]'.repeat(15)}`);
const LARGE_EXPONENT = /\d[eE][+-]?\d\d\d/;
const mayRound = (text: string): boolean => MANY_DIGITS.test(text) || LARGE_EXPONENT.test(text);

const significand = (number: string): string => number.replace(/[eE].*|[-.]/g, '').replace(/^0+|0+$/g, '');

function wouldRound(number: string): boolean {
  return mayRound(number) && significand(String(Number(number))) !== significand(number);
}

/** `JSON.parse`, except that a number which would lose digits becomes an `ExactNumber`. */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  if (!mayRound(text)) return rounded;
  let inString = false;
  let found = false;
  const marked = text.replace(/"|\\.|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || !wouldRound(token)) return token;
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
