import { head } from '../../../util/format.js';
import { isObject, jsonInText, type JsonObject, stringifyJson } from '../../../util/json/json.js';
import { formatPath, type PathStep } from '../../../util/json/path.js';
import { type Output, outputText } from '../../calls/content.js';
import { dataOf, valueAt } from '../../calls/data.js';
import type { CallTime } from '../../compare/volatile.js';
import { departures, fits } from '../like/fit.js';
import { ANY, hasPlaceholder } from '../like/placeholders.js';
import { fillTemplate, templateOf, wordsOf } from '../like/template.js';
import { escapeReferences, hasReference } from '../references.js';
import type { Expectation } from '../types.js';
import { withoutFreshKeys } from './fresh-keys.js';
import { leaveOpen } from './leave-open.js';
import { isIdKey, keyOf, leavesOf, mapLeaves } from './leaves.js';
import type { Sources } from './sources.js';

/** More than this is no longer something that a person can edit. */
const LONGEST_LIKE = 20_000;
const LONGEST_VALUE = 1000;
const SAMPLE_LENGTH = 500;
const MAX_PATHS = 12;
const MAX_FIXED_PATHS = 5;

/** As in "#12", "id: u_8f", "BUG-12", "issue 12" after "Created", and "/issues/12". */
const ID_IN_TEXT =
  /(?<=#|\b(?:id|ID|Id)[:=]? ?|\b[A-Z]{2,}-|[a-z]\/|\b(?:[Cc]reated|[Aa]dded|[Oo]pened) [a-z]+ )(?=[a-z_]*\d)\w+/g;

/** One answer to a call, and what else is known about it. */
export interface Sample {
  input: JsonObject;
  output: Output;
  call: CallTime;
  isReadOnly: boolean;
  /** What the same call gave when it was made once more. */
  second?: Output;
  /** What it gave before it was fixed. */
  wrong?: Output;
}

/** What `like` is about: the data if it is an object or an array, else the text. */
function subjectOf(output: Output): unknown {
  const data = dataOf(output);
  return isObject(data) || Array.isArray(data) ? data : outputText(output);
}

/** A tool that makes things numbers them anew on each run. */
function openNewIds(template: unknown, input: JsonObject): unknown {
  const given = new Set([...leavesOf(input)].map(({ value }) => String(value)));
  const typedWords = new Set([...given].flatMap((text) => text.match(/\w+/g) ?? []));
  return mapLeaves(template, ({ steps, value }) => {
    if (value === null || typeof value === 'boolean' || given.has(String(value))) return value;
    if (isIdKey(keyOf(steps)) && !hasPlaceholder(String(value)) && !hasReference(value)) return ANY;
    if (typeof value !== 'string') return value;
    return value.replace(ID_IN_TEXT, (id) => (typedWords.has(id) ? id : ANY));
  });
}

/** The whole output as a template. */
export function templateFor({ input, output, call, isReadOnly, second }: Sample, sources?: Sources): unknown {
  const subject = subjectOf(output);
  const plain = templateOf(subject, call);
  const opened = second ? leaveOpen(plain, subjectOf(second)) : plain;
  const referring = mapLeaves(opened, ({ steps, value }) => {
    const original = valueAt(subject, steps);
    const reference = steps.length ? sources?.forResult({ steps, value: original }) : undefined;
    return reference ?? (typeof value === 'string' && sources ? sources.inText(value) : value);
  });
  return isReadOnly ? referring : openNewIds(referring, input);
}

export const wouldAccept = (sample: Sample, other: Output): boolean =>
  fits(fillTemplate(templateFor(sample), new Map()), subjectOf(other));

const isSmall = (value: unknown): boolean => stringifyJson(value).length <= LONGEST_VALUE;

/** A big result's small parts, shallow ones first. Of a long array: its first item, and what names its last. */
function samplePlaces(template: unknown): PathStep[][] {
  const places: PathStep[][] = [];
  const queue: PathStep[][] = [[]];
  for (const steps of queue) {
    const value = valueAt(template, steps);
    if (places.length >= MAX_PATHS) break;
    if (isSmall(value) || typeof value === 'string') places.push(steps);
    else if (isObject(value))
      queue.push(
        ...Object.keys(value)
          .slice(0, 100)
          .map((key) => [...steps, key]),
      );
    else if (Array.isArray(value)) {
      const last = value.at(-1) as unknown;
      const keys = isObject(last) ? Object.keys(last) : [];
      const name = keys.find(isIdKey) ?? keys[0];
      queue.push([...steps, 0], [...steps, value.length - 1, ...(name === undefined ? [] : [name])]);
    }
  }
  return places;
}

/** The start and the end of a long text. */
function shorten(template: string): string {
  if (template.length <= SAMPLE_LENGTH * 2) return template;
  const take = (words: string[]): string[] => {
    let length = 0;
    return words.filter((word) => (length += word.length) <= SAMPLE_LENGTH);
  };
  // A placeholder or a reference must stay whole. Any other word may be cut.
  const piecesOf = (text: string): string[] => wordsOf(text).flatMap((word) => (/^[<$]/.test(word) ? word : [...word]));
  const start = take(piecesOf(head(template, SAMPLE_LENGTH * 2)));
  const end = take(piecesOf(template.slice(-SAMPLE_LENGTH * 2)).reverse()).reverse();
  return [...start, ANY, ...end].join('');
}

/** The entry of `at` for one place in a template. */
export function atEntry(template: unknown, steps: PathStep[]): [path: string, value: unknown] {
  // Below a value that is left open, everything is.
  const value = valueAt(template, steps);
  const shown = value === undefined ? ANY : typeof value === 'string' ? shorten(value) : value;
  return [escapeReferences(formatPath(steps)), shown];
}

function atEntries(template: unknown, { output, call, wrong }: Sample): JsonObject {
  // The last item is named from the end, so that one more after it is noticed.
  const sampled = samplePlaces(template).map((steps): [string, unknown] => {
    const fromEnd = steps.map((step, depth) => {
      const holder = valueAt(template, steps.slice(0, depth));
      return step !== 0 && Array.isArray(holder) && step === holder.length - 1 ? -1 : step;
    });
    return [escapeReferences(formatPath(fromEnd)), atEntry(template, steps)[1]];
  });
  const fixed: [string, unknown][] = [];
  const right = fillTemplate(templateOf(subjectOf(output), call), new Map());
  for (const { steps, expected } of wrong ? departures(right, subjectOf(wrong)) : []) {
    if (expected !== undefined && isSmall(expected) && fixed.push(atEntry(template, steps)) === MAX_FIXED_PATHS) break;
  }
  return Object.fromEntries([...fixed, ...sampled]);
}

/** What a right answer is expected to be, from one that is. */
export function expectationFor(sample: Sample, template: unknown): { expect: Expectation; note?: string } {
  if (stringifyJson(template).length > LONGEST_LIKE) {
    return typeof template === 'string'
      ? { expect: { like: shorten(template) }, note: 'The output is long, so only its start and end are expected.' }
      : { expect: { at: atEntries(template, sample) }, note: 'The output is big, so only a few values are expected.' };
  }
  const { output, call, second, input, isReadOnly } = sample;
  const text = outputText(output);
  const expect = withoutFreshKeys(template, call);
  if (typeof template === 'string' || text.length > LONGEST_VALUE || jsonInText(text)) return { expect };
  // The text says something beside the data. It can be expected only if nothing in it may change.
  const words = templateOf(text, call);
  const isSteady = !hasPlaceholder(String(isReadOnly ? words : openNewIds(words, input)));
  const isKept = isSteady && (second ? outputText(second) === text : !/\d/.test(text));
  return { expect: { ...expect, ...(isKept && { equals: escapeReferences(text) }) } };
}
