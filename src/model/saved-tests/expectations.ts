import { oneLine } from '../../util/format.js';
import { ExactNumber, isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { formatPath, formatStep, keysOfPointer } from '../../util/json/path.js';
import { timeLimitMs } from '../../util/stopping.js';
import { messageOf } from '../../util/errors.js';
import { NO_DATA, unwrapped } from '../calls/data.js';
import { locatePath, selectPath } from '../calls/select.js';
import type { Clock } from '../compare/times.js';
import type { Stoppable } from '../stoppable.js';
import { allSchemaProblems } from '../schema/validation.js';
import { aroundDifference, boundValue } from './excerpt.js';
import { Matcher } from './like/fit.js';
import { escapePlaceholders, TEXT } from './like/placeholders.js';
import { fillTemplate, refit } from './like/template.js';
import type { Ids } from './like/text-match.js';
import { escapeReferences, fillText, fillValue, type Scope } from './references.js';
import { checkSchema } from './schema-faults.js';
import type { Expectation, Mismatch } from './types.js';

/** What a call gave. */
export interface Answer {
  text: string;
  structuredContent?: unknown;
  data?: unknown;
  isError: boolean;
  durationMs: number;
  clock?: Clock;
}

const MAX_DIFFERENCES = 20;

const quotePattern = (text: string): string => `(?:${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`;
/** A number stays one. Any other value fits only between quotes, which it cannot close. */
const quoteInPath = (text: string): string =>
  /^-?\d+(\.\d+)?$/.test(text)
    ? text
    : text.replace(/\W/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
const show = (value: unknown): string => (value === undefined ? 'nothing' : oneLine(stringifyJson(value), 200));

export function fillExpectation(expect: Expectation, scope: Scope): Expectation {
  const { equals, contains, matches, structured, like, text, at, schema } = expect;
  const paths = Object.entries(at ?? {}).map(([path, value]) => [
    fillText(path, scope, quoteInPath),
    fillTemplate(value, scope),
  ]);
  if (new Set(paths.map(([path]) => path)).size < paths.length)
    throw new Error('expect.at: two paths are the same once filled in.');
  return {
    ...expect,
    like: fillTemplate(like, scope),
    text: text && fillText(text, scope, escapePlaceholders),
    at: at && (Object.fromEntries(paths) as JsonObject),
    schema: fillValue(schema, scope),
    equals: equals && fillText(equals, scope),
    contains: contains && fillText(contains, scope),
    matches: matches && fillText(matches, scope, quotePattern),
    structured: structured && fillValue(structured, scope),
  };
}

function mismatch(check: string, wanted: string, expected: unknown, actual: unknown): Mismatch {
  const message = `Expected ${wanted} ${show(expected)}, but got ${show(actual)}`;
  return { check, message, expected: boundValue(expected), actual: boundValue(actual) };
}

/** Objects may have more keys than expected. Arrays must have the same length and order. */
function* differences(expected: unknown, actual: unknown, path: string): Generator<Mismatch> {
  if (isObject(expected) && isObject(actual)) {
    for (const [key, value] of Object.entries(expected)) {
      yield* differences(value, Object.hasOwn(actual, key) ? actual[key] : undefined, `${path}.${key}`);
    }
  } else if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    for (const [index, value] of expected.entries()) yield* differences(value, actual[index], `${path}[${index}]`);
  } else {
    const exact = expected instanceof ExactNumber && actual instanceof ExactNumber;
    if (exact ? expected.digits !== actual.digits : expected !== actual) {
      yield mismatch('structured', `${path} to be`, expected, actual);
    }
  }
}

function firstFew(mismatches: Iterable<Mismatch>): Mismatch[] {
  const few: Mismatch[] = [];
  for (const found of mismatches) if (few.push(found) === MAX_DIFFERENCES) break;
  return few;
}

/** Placeholders that hold are left standing on both sides, so that a diff shows only what is wrong. */
function textMismatch(check: string, subject: string, [template, text]: [string, string], matcher: Matcher): Mismatch {
  const expected = escapeReferences(template);
  const actual = String(refit(expected, text, { scope: new Map(), describe: escapeReferences, matcher }));
  const [wanted, got] = [expected.split('\n'), actual.split('\n')];
  const differing = wanted.findIndex((line, index) => line !== got[index]);
  const line = differing < 0 ? wanted.length : differing;
  const { message } =
    wanted.length + got.length > 2
      ? mismatch(check, `line ${line + 1} of ${subject} to be`, wanted[line], got[line])
      : mismatch(check, `${subject} to be`, template, text);
  return { check, message, ...aroundDifference(expected, actual) };
}

function* misfits(check: string, path: string, [template, value]: unknown[], matcher: Matcher): Generator<Mismatch> {
  for (const { steps, expected, actual } of matcher.departures(template, value, path)) {
    const subject = path === TEXT ? 'the text' : path + steps.map(formatStep).join('');
    const isText = typeof expected === 'string' && typeof actual === 'string';
    const found = isText
      ? textMismatch(check, subject, [expected, actual], matcher)
      : mismatch(check, `${subject} to be`, expected, actual);
    yield { ...found, message: found.message + matcher.remarkOn(expected) };
  }
}

function likeMismatches(like: unknown, { text, data }: Answer, matcher: Matcher): Mismatch[] {
  if (typeof like === 'string') return [...misfits('like', TEXT, [like, text], matcher)];
  if (data === undefined) return [{ ...mismatch('like', '', like, text), message: NO_DATA }];
  const isWrapped = isObject(like) && typeof like.result === 'object';
  return firstFew(misfits('like', '$', [like, isWrapped ? unwrapped(data) : data], matcher));
}

/** Holds templates against an answer, with the places that `unordered` and `tolerance` name in it. */
export async function matcherFor(
  expect: Expectation,
  answer: Answer,
  stoppable: Stoppable,
  ids: Ids,
): Promise<Matcher> {
  const placesOf = async (path: string): Promise<string[]> => {
    const found =
      path === TEXT || answer.data === undefined ? undefined : await locatePath(answer.data, path, stoppable);
    return [path, ...(found?.places.map(formatPath) ?? [])];
  };
  const unordered = new Set<string>();
  const tolerance = new Map<string, number>();
  for (const path of expect.unordered ?? []) for (const place of await placesOf(path)) unordered.add(place);
  for (const [path, error] of Object.entries(expect.tolerance ?? {})) {
    for (const place of await placesOf(path)) tolerance.set(place, error);
  }
  const written = stringifyJson([expect.like, expect.text]);
  return new Matcher({ ids, written, clock: answer.clock, structured: answer.structuredContent, unordered, tolerance });
}

async function schemaMismatches(schema: JsonObject, { data }: Answer, stoppable: Stoppable): Promise<Mismatch[]> {
  checkSchema(schema, 'expect.schema');
  if (data === undefined) return [{ check: 'schema', message: NO_DATA }];
  const problems = await naming('expect.schema', allSchemaProblems(schema, data, stoppable));
  return problems.slice(0, MAX_DIFFERENCES).map(({ pointer, message }) => {
    const steps = keysOfPointer(pointer).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    return { check: 'schema', message: `${formatPath(steps)} breaks the schema: ${oneLine(message, 300)}` };
  });
}

function naming<T>(place: string, work: Promise<T>): Promise<T> {
  return work.catch((cause: unknown) => Promise.reject(new Error(`${place}: ${messageOf(cause)}`, { cause })));
}

/** Every way in which the answer falls short of a filled-in expectation. Throws when it cannot be judged. It adds to `ids`. */
export async function findMismatches(
  expect: Expectation,
  answer: Answer,
  stoppable: Stoppable,
  ids: Ids = new Map(),
): Promise<Mismatch[]> {
  const { isError = false, equals, contains, matches, structured, like, at, schema, maxMs } = expect;
  const { text, durationMs } = answer;
  const found: Mismatch[] = [];
  if (answer.isError !== isError) {
    const message = `Expected ${isError ? 'an error, but got a result' : 'a result, but got an error'}: ${show(text)}`;
    found.push({ check: 'isError', message, expected: isError, actual: answer.isError });
  }
  if (equals !== undefined && text !== equals) {
    found.push({ ...mismatch('equals', 'the text to equal', equals, text), ...aroundDifference(equals, text) });
  }
  if (contains !== undefined && !text.includes(contains)) {
    found.push(mismatch('contains', 'the text to contain', contains, text));
  }
  if (matches !== undefined) {
    const matched = await stoppable('match', matches, text);
    if (matched === 'timeout') {
      throw new Error(
        `The pattern ${show(matches)} was stopped after ${timeLimitMs([matches, text])} ms. Avoid nested repetition.`,
      );
    }
    if (!matched) found.push(mismatch('matches', 'the text to match', matches, text));
  }
  if (structured) found.push(...firstFew(differences(structured, answer.structuredContent, 'structuredContent')));
  // The paths of a result mean nothing in an error, and the reverse.
  if (answer.isError === isError) {
    const matcher = await matcherFor(expect, answer, stoppable, ids);
    if (like !== undefined) found.push(...likeMismatches(like, answer, matcher));
    for (const [path, template] of Object.entries(at ?? {})) {
      const value = await naming('expect.at', selectPath(answer.data, path, stoppable));
      found.push(...firstFew(misfits('at', path, [template, value], matcher)));
    }
    if (expect.text !== undefined) found.push(...misfits('text', TEXT, [expect.text, text], matcher));
    if (schema) found.push(...(await schemaMismatches(schema, answer, stoppable)));
  }
  if (maxMs !== undefined && durationMs > maxMs) {
    const message = `Expected an answer within ${maxMs} ms, but it took ${durationMs} ms`;
    found.push({ check: 'maxMs', message, expected: maxMs, actual: durationMs });
  }
  return found;
}
