import { LONGEST_VALUE } from './diff/edits.js';
import { type Clock, offsetsOf, overlap, type Range, readTime } from './times.js';
import { durationIn, isNumeric, isUuid, wordsIn } from './tokens.js';

/** What one run had at a place. */
export interface Value {
  text: string;
  clock: Clock;
}

/** What a value that varies may be. It is no wider than what was seen. */
export type Form =
  | { kind: 'time'; spelling: string; offset: Range }
  | { kind: 'jitter'; around: number; tolerance: number }
  | { kind: 'number' | 'duration' | 'uuid' | 'bytes' | 'words' }
  | { kind: 'id'; prefix: string; alphabet: RegExp; lengths: Range }
  | { kind: 'choice'; texts: string[] };

/** Floats that agree this closely are one number, summed in another order. */
const JITTER = 1e-6;
const LEAST_TOLERANCE = 1e-9;
/** An id that is cut from a random number is a little shorter now and then. */
const LENGTH_SLACK = 3;
export const SHORTEST_FRESH_ID = 6;

const ID = /^[\w+/=.-]+$/;
const ALPHABETS = [/^[\da-f]+$/, /^[\dA-F]+$/, /^[\da-f-]+$/, /^[\da-z]+$/, /^[\dA-Z]+$/, ID];

const isLong = (text: string): boolean => text.startsWith('\0') || text.length > LONGEST_VALUE;
const relativeError = (a: number, b: number): number =>
  a === b ? 0 : Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));

/** The relative error that these numbers need, if they differ only as floats do. */
export function jitterOf(texts: string[]): number | undefined {
  if (!texts.every(isNumeric) || !texts.some((text) => /\.\d{6}/.test(text))) return undefined;
  const error = Math.max(...texts.map((text) => relativeError(Number(text), Number(texts[0]))));
  return error < JITTER ? Math.max(LEAST_TOLERANCE, 10 ** Math.ceil(Math.log10(error * 10))) : undefined;
}

export const isWithin = (a: number, b: number, tolerance: number): boolean => relativeError(a, b) <= tolerance;

function timeForm(values: Value[]): Form | undefined {
  const times = values.map(({ text, clock }) => readTime(text, clock.start));
  const spelling = times[0]?.spelling;
  if (!spelling || times.some((time) => time?.spelling !== spelling)) return undefined;
  const offsets = values.map(({ clock }, n) => offsetsOf(times[n]!, clock)[0] as Range);
  const [latestStart, earliestEnd] = [
    Math.max(...offsets.map(([least]) => least)),
    Math.min(...offsets.map(([, most]) => most)),
  ];
  // Offsets that overlap are one offset. Others are a sample of a wider range.
  const margin = 3 * Math.max(0, latestStart - earliestEnd);
  return {
    kind: 'time',
    spelling,
    offset: [Math.min(latestStart, earliestEnd) - margin, Math.max(latestStart, earliestEnd) + margin],
  };
}

function idForm(texts: string[]): Form | undefined {
  const lengths = texts.map(({ length }) => length);
  const range: Range = [Math.min(...lengths), Math.max(...lengths)];
  const isRandom = texts.some((text) => /\d/.test(text) || /[a-z][A-Z].*[a-z][A-Z]/.test(text));
  const isEvenlyLong = range[0] === range[1] && range[0] >= SHORTEST_FRESH_ID && new Set(texts).size === texts.length;
  if (!texts.every((text) => ID.test(text)) || !(isRandom || isEvenlyLong)) return undefined;
  const [lead = ''] = /^[A-Za-z]+(?=\d+$)/.exec(texts[0] ?? '') ?? [];
  if (lead && texts.every((text) => text.replace(/\d+$/, '') === lead && text !== lead)) {
    return { kind: 'id', prefix: lead, alphabet: /^\d+$/, lengths: range };
  }
  return {
    kind: 'id',
    prefix: '',
    alphabet: ALPHABETS.find((it) => texts.every((text) => it.test(text))) ?? ID,
    lengths: range,
  };
}

/** The narrowest form that all the values have. */
export function formOf(values: Value[]): Form {
  const texts = values.map(({ text }) => text);
  if (texts.every(isLong)) return { kind: 'bytes' };
  if (texts.every(isUuid)) return { kind: 'uuid' };
  const tolerance = jitterOf(texts);
  const time = timeForm(values);
  // Any ten digits read as a time, but random ones lie years apart.
  const isTime = time?.kind === 'time' && (!texts.every(isNumeric) || time.offset[1] - time.offset[0] < 1e10);
  if (isTime) return time;
  if (tolerance) return { kind: 'jitter', around: Number(texts[0]), tolerance };
  if (texts.every(isNumeric)) return { kind: 'number' };
  if (texts.every((text) => durationIn(text) !== undefined)) return { kind: 'duration' };
  const isOpen =
    new Set(texts).size === texts.length && texts.length > 2 && texts.every((text) => wordsIn(text).length);
  return idForm(texts) ?? (isOpen ? { kind: 'words' } : { kind: 'choice', texts });
}

export function fitsForm(form: Form, { text, clock }: Value): boolean {
  switch (form.kind) {
    case 'time': {
      const time = readTime(text, clock.start);
      return time?.spelling === form.spelling && overlap(offsetsOf(time, clock)[0] as Range, form.offset);
    }
    case 'jitter':
      return isNumeric(text) && isWithin(Number(text), form.around, form.tolerance);
    case 'number':
      return isNumeric(text);
    case 'duration':
      return durationIn(text) !== undefined;
    case 'uuid':
      return isUuid(text);
    case 'bytes':
      return isLong(text);
    case 'words':
      return /\p{L}/u.test(text) && !/^(null|undefined|None|NaN|\[object Object\])$/.test(text);
    case 'id': {
      const fitsLength = text.length >= form.lengths[0] && text.length <= form.lengths[1];
      return fitsLength && text.startsWith(form.prefix) && form.alphabet.test(text.slice(form.prefix.length));
    }
    case 'choice':
      return form.texts.includes(text);
  }
}

/** Whether an id misses its form only as a few samples may by chance. */
export function nearlyFits(form: Form, text: string): boolean {
  if (form.kind !== 'id' || !ID.test(text) || !/\d/.test(text) || !text.startsWith(form.prefix)) return false;
  return text.length >= form.lengths[0] - LENGTH_SLACK && text.length <= form.lengths[1] + LENGTH_SLACK;
}

/** Whether two texts could be two values of some noise. Different words could not. */
export const mayVary = (values: [Value, Value]): boolean => formOf(values).kind !== 'choice';
