import { aName, anAmount, anArray, anObject, aString, aTime, expect, oneOf } from '../../util/json/fields.js';
import { Fields, type Kind } from '../../util/json/fields.js';
import { JsonText } from '../../util/json/text.js';
import type { Replies } from '../servers/replies.js';
import {
  type CallContext,
  type CallEnd,
  type CallNotes,
  type CallStart,
  FAILURES,
  STATUSES,
  type Tool,
} from '../types.js';
import { encodeError, readRpcError } from './outcome.js';

// A call's fields as JSON, and back. Exports, traffic logs and the records file add only what is their own.

type Kinds<T> = { [Key in keyof T]-?: Kind<NonNullable<T[Key]>> };

/** A field in these two tables reaches the store and every format. */
const CONTEXT: Kinds<CallContext> = { annotations: anObject };
const NOTES: Kinds<CallNotes> = { logs: aString, warning: aString };

const mapFields = <T>(kinds: Kinds<T>, valueOf: (key: keyof T & string, kind: Kind<unknown>) => unknown): T =>
  Object.fromEntries(
    Object.entries<Kind<unknown>>(kinds).map(([key, kind]) => [key, valueOf(key as never, kind)]),
  ) as T;

/** Every note as undefined, to spread over an older call's. */
export const NO_NOTES = mapFields<CallNotes>(NOTES, () => undefined);

export const contextOf = (from: CallContext): CallContext => mapFields<CallContext>(CONTEXT, (key) => from[key]);

/** Leaves out the notes that are absent or empty. */
export function notesOf(from: CallNotes): CallNotes {
  const notes = Object.entries(mapFields<CallNotes>(NOTES, (key) => from[key]));
  return Object.fromEntries(notes.filter(([, value]) => value !== undefined && value !== ''));
}

export const decodeContext = (fields: Fields): CallContext =>
  mapFields<CallContext>(CONTEXT, (key, kind) => fields.optional(key, kind));

export function decodeStart(fields: Fields): Omit<CallStart, 'server' | 'input'> {
  return {
    id: fields.required('id', aName),
    rerunOf: fields.optional('rerunOf', aName),
    toolName: fields.required('toolName', aName),
    ...decodeContext(fields),
    startedAt: fields.required('startedAt', aTime),
  };
}

/** @param source The text that `fields` was parsed from. With it, the result and the error keep their exact text. */
export function decodeEnd(fields: Fields, source?: JsonText): Partial<CallEnd> {
  const { result } = fields.raw;
  const error = fields.optional('error', anObject);
  return {
    status: fields.optional('status', oneOf(STATUSES)),
    failure: fields.optional('failure', oneOf(FAILURES)),
    result,
    ...(result !== undefined && { resultText: source?.get('result')?.text }),
    error: error && readRpcError(error, source?.get('error')),
    durationMs: fields.optional('durationMs', anAmount),
    ...notesOf(mapFields<CallNotes>(NOTES, (key, kind) => fields.optional(key, kind))),
  };
}

export function decodeRoots(fields: Fields): Pick<Replies, 'roots'> {
  if (fields.raw.roots === null) return { roots: null };
  const roots = fields.optional('roots', anArray);
  return roots ? { roots: roots.map((uri, index) => expect(uri, aString, `${fields.pathOf('roots')}[${index}]`)) } : {};
}

/** A tool list. Only the names are checked. */
export function decodeTools(fields: Fields): Tool[] {
  const tools = fields.required('tools', anArray).map((tool, index) => new Fields(tool, `tools[${index}]`));
  return tools.map((tool) => ({ ...tool.raw, name: tool.required('name', aString) }));
}

/** For `stringifyJson`, which then writes the result and the error's data as they came. Keys keep their order. */
export function encodeEnd({ resultText, replies, ...end }: CallEnd): Omit<CallEnd, 'replies'> & Pick<Replies, 'roots'> {
  const result = end.result === undefined || resultText === undefined ? end.result : new JsonText(resultText);
  return { ...end, result, error: end.error && encodeError(end.error), roots: replies?.roots };
}
