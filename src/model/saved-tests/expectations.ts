import { oneLine } from '../../util/format.js';
import { ExactNumber, isObject, stringifyJson } from '../../util/json/json.js';
import { type Matcher, PATTERN_LIMIT_MS } from '../../util/patterns.js';
import { aroundDifference, boundValue } from './excerpt.js';
import { fillText, fillValue, type Scope } from './references.js';
import type { Expectation, Mismatch } from './types.js';

/** What a call gave. */
export interface Answer {
  text: string;
  structuredContent?: unknown;
  isError: boolean;
  durationMs: number;
}

const MAX_DIFFERENCES = 20;

const quotePattern = (text: string): string => `(?:${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`;
const show = (value: unknown): string => (value === undefined ? 'nothing' : oneLine(stringifyJson(value), 200));

export function fillExpectation(expect: Expectation, scope: Scope): Expectation {
  const { equals, contains, matches, structured } = expect;
  return {
    ...expect,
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

/** Every way in which the answer falls short of a filled-in expectation. Throws when it cannot be judged. */
export async function findMismatches(expect: Expectation, answer: Answer, matcher: Matcher): Promise<Mismatch[]> {
  const { isError = false, equals, contains, matches, structured, maxMs } = expect;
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
    const matched = await matcher(matches, text);
    if (matched === 'timeout') {
      throw new Error(
        `The pattern ${show(matches)} was stopped after ${PATTERN_LIMIT_MS} ms. Avoid nested repetition.`,
      );
    }
    if (!matched) found.push(mismatch('matches', 'the text to match', matches, text));
  }
  if (structured) {
    let count = 0;
    for (const difference of differences(structured, answer.structuredContent, 'structuredContent')) {
      found.push(difference);
      if (++count === MAX_DIFFERENCES) break;
    }
  }
  if (maxMs !== undefined && durationMs > maxMs) {
    const message = `Expected an answer within ${maxMs} ms, but it took ${durationMs} ms`;
    found.push({ check: 'maxMs', message, expected: maxMs, actual: durationMs });
  }
  return found;
}
