import { oneLine } from '../format.js';
import { isObject, stringifyJson, type JsonObject } from './json.js';

/** Reads one kind of value, or returns undefined for any other. */
export interface Kind<T> {
  expected: string;
  read(value: unknown): T | undefined;
}

const kind = <T>(expected: string, test: (value: unknown) => boolean): Kind<T> => ({
  expected,
  read: (value) => (test(value) ? (value as T) : undefined),
});

export const aString = kind<string>('a string', (value) => typeof value === 'string');
export const aName = kind<string>('a string that is not empty', (value) => typeof value === 'string' && value !== '');
export const aBoolean = kind<boolean>('true or false', (value) => typeof value === 'boolean');
export const anAmount = kind<number>('a number, 0 or more', (value) => Number.isFinite(value) && Number(value) >= 0);
export const aCount = kind<number>(
  'a whole number, 0 or more',
  (value) => Number.isInteger(value) && Number(value) >= 0,
);
export const anArray = kind<unknown[]>('an array', Array.isArray);
export const anObject = kind<JsonObject>('an object', isObject);

export function oneOf<T extends string>(choices: readonly T[]): Kind<T> {
  return kind(`one of ${choices.map((choice) => `"${choice}"`).join(', ')}`, (value) => choices.includes(value as T));
}

/** Epoch milliseconds from an ISO date. Other spellings, such as 01/02/2026, are ambiguous. */
export const aTime: Kind<number> = {
  expected: 'an ISO time, such as "2026-01-05T10:00:00.000Z"',
  read(value) {
    const time = typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : NaN;
    return Number.isNaN(time) ? undefined : time;
  },
};

/** JSON text, from either text or an object. */
export const jsonText: Kind<string> = {
  expected: 'JSON text or an object',
  read: (value) => (isObject(value) ? stringifyJson(value) : aString.read(value)),
};

export function expect<T>(value: unknown, { expected, read }: Kind<T>, path: string): T {
  const result = read(value);
  if (result !== undefined) return result;
  const found = value === undefined ? 'it is missing' : `it is ${oneLine(stringifyJson(value), 60)}`;
  throw new TypeError(`${path} must be ${expected}, but ${found}`);
}

/** Validated access to an untrusted object. Errors name the path. It is far smaller than a schema library. */
export class Fields {
  readonly raw: JsonObject;

  constructor(
    value: unknown,
    readonly path: string,
  ) {
    this.raw = expect(value, anObject, path || 'The top level');
  }

  pathOf(key: string): string {
    return this.path ? `${this.path}.${key}` : key;
  }

  required<T>(key: string, kind: Kind<T>): T {
    return expect(this.raw[key], kind, this.pathOf(key));
  }

  /** Null counts as absent. */
  optional<T>(key: string, kind: Kind<T>): T | undefined {
    return this.raw[key] === undefined || this.raw[key] === null ? undefined : this.required(key, kind);
  }

  child(key: string): Fields | undefined {
    const value = this.optional(key, anObject);
    return value && new Fields(value, this.pathOf(key));
  }
}

export class NewerVersionError extends Error {
  constructor(readonly version: number) {
    super(`it has version ${version}, from a newer mcp-inspector-elements. Upgrade to use it`);
  }
}

export function requireVersion(file: Fields, supported: number): void {
  const version = file.required('version', anAmount);
  if (version > supported) throw new NewerVersionError(version);
  if (version !== supported) throw new Error(`version must be ${supported}, but it is ${version}`);
}
