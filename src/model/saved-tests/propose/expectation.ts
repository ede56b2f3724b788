import { head } from '../../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../../util/json/json.js';
import { formatPath, type PathStep } from '../../../util/json/path.js';
import { type Output, outputText, readBlock } from '../../calls/content.js';
import { valueAt } from '../../calls/data.js';
import { Matcher } from '../like/fit.js';
import { ANY } from '../like/placeholders.js';
import { wordsOf } from '../like/template.js';
import { spellsData } from '../like/text-match.js';
import { escapeReferences } from '../references.js';
import type { Expectation } from '../types.js';
import { isIdKey, leavesOf } from './leaves.js';
import { containerOf, type Sample } from './sample.js';
import { type Making, TemplateMaker } from './template-maker.js';

/** More than this is no longer something that a person can review. */
const LONGEST_TEMPLATE = 100_000;
/** Of a longer answer in a setup, only the ids that later steps send are named. */
const LONGEST_SETUP = 5000;
const LONGEST_VALUE = 1000;
const SAMPLE_LENGTH = 500;
const MAX_PATHS = 12;
const MAX_FIXED_PATHS = 5;
/** How many words in front of an id tell where it is. */
const ID_LEAD = 6;

const BYTES_UNCHECKED =
  'A test sees only the type and the size of an image or a file. Keep the record Good to have its bytes compared.';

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

/** The start and the end of a long text, and its ids. */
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
  const middle = template.includes('<id:')
    ? wordsOf(template.slice(start.join('').length, template.length - end.join('').length))
    : [];
  const ids = [...new Set(middle.filter((word) => word.startsWith('<id:')))].map((id) => middle.indexOf(id));
  const around = ids.map((at, n) => middle.slice(Math.max(at - ID_LEAD, (ids[n - 1] ?? -2) + 2), at + 2).join(''));
  return [start.join(''), ...around, end.join('')].join(ANY);
}

/** The entry of `at` for one place in a template. */
export function atEntry(template: unknown, steps: PathStep[]): [path: string, value: unknown] {
  // Below a value that is left open, everything is.
  const value = valueAt(template, steps);
  const shown = value === undefined ? ANY : typeof value === 'string' ? shorten(value) : value;
  return [escapeReferences(formatPath(steps)), shown];
}

function atEntries(template: unknown, { output, clock }: Sample, wrong: Output | undefined): JsonObject {
  // The last item is named from the end, so that one more after it is noticed.
  const sampled = samplePlaces(template).map((steps): [string, unknown] => {
    const fromEnd = steps.map((step, depth) => {
      const holder = valueAt(template, steps.slice(0, depth));
      return step !== 0 && Array.isArray(holder) && step === holder.length - 1 ? -1 : step;
    });
    return [escapeReferences(formatPath(fromEnd)), atEntry(template, steps)[1]];
  });
  const fixed: [string, unknown][] = [];
  const departures = wrong ? new Matcher({ clock }).departures(containerOf(output), containerOf(wrong)) : [];
  for (const { steps, expected } of departures) {
    const isPinned =
      expected !== undefined && isSmall(expected) && !stringifyJson(valueAt(template, steps)).includes('<');
    if (isPinned && fixed.push(atEntry(template, steps)) === MAX_FIXED_PATHS) break;
  }
  const ids = [...leavesOf(template)].filter(({ value }) => String(value).includes('<id:')).slice(0, MAX_PATHS);
  return Object.fromEntries([...fixed, ...sampled, ...ids.map(({ steps }) => atEntry(template, steps))]);
}

/**
 * What a right answer is expected to be, from one that is, and from control runs of it.
 * @param wrong What it gave before it was fixed.
 */
export function expectationFor(
  sample: Sample,
  controls: Sample[],
  making: Making,
  wrong?: Output,
): { expect: Expectation; note?: string } {
  const { output } = sample;
  const [data, text] = [containerOf(output), outputText(output)];
  const isBig = stringifyJson(data ?? '').length > LONGEST_TEMPLATE;
  const isLong = text.length > LONGEST_TEMPLATE;
  const maker = new TemplateMaker(sample, controls, { ...making, isSparing: isBig || isLong });
  const template = maker.data();
  // Without structured content, the data is the text.
  const isData = data && (output.structuredContent ?? undefined) === undefined;
  const words = isData ? undefined : data && spellsData(text, output.structuredContent) ? '<data>' : maker.text();
  const isCut = isLong && words !== undefined && words !== '<data>';
  const expect = {
    ...(data && (isBig ? { at: atEntries(template, sample, wrong) } : { like: template })),
    ...(words !== undefined && { text: isCut ? shorten(words) : words }),
    ...maker.freedoms(),
  };
  if (isBig) return { expect, note: 'The output is big, so only a few values are expected.' };
  if (isCut) return { expect, note: 'The text is long, so only its start and end are expected.' };
  const hasBytes = output.output.some((block) => readBlock(block).kind === 'binary');
  return hasBytes ? { expect, note: BYTES_UNCHECKED } : { expect };
}

/** No more of an answer than it takes to find its fresh ids, for a step that only prepares others. */
export function idsExpectation(sample: Sample, controls: Sample[], making: Making): Expectation {
  const { output } = sample;
  const isSparing = stringifyJson([output.output, output.structuredContent]).length > LONGEST_SETUP;
  const maker = new TemplateMaker(sample, controls, { ...making, isSparing });
  const seen = new Set<string>();
  const aroundNewIds = (template: string): string | undefined => {
    const words = wordsOf(template);
    const places = [...words.keys()].filter(
      (at) => words[at]?.startsWith('<id:') && seen.size < seen.add(words[at]).size,
    );
    const isKept = (at: number): boolean => places.some((place) => at >= place - 2 * ID_LEAD && at <= place + 1);
    const kept = words.map((word, at) => (isKept(at) && !/^\d/.test(word) ? word : ANY));
    return places.length ? kept.filter((word, at) => word !== ANY || kept[at - 1] !== ANY).join('') : undefined;
  };
  const paths = [...leavesOf(maker.data())].flatMap(({ steps, value }) => {
    const template = typeof value === 'string' && value.includes('<id:') ? aroundNewIds(value) : undefined;
    return template ? [[escapeReferences(formatPath(steps)), template] as const] : [];
  });
  const isData = containerOf(output) && (output.structuredContent ?? undefined) === undefined;
  const text = isData ? undefined : aroundNewIds(maker.text());
  return { ...(paths.length > 0 && { at: Object.fromEntries(paths) }), ...(text && { text }) };
}
