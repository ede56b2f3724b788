import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { formatPath, type PathStep } from '../../util/json/path.js';
import { keyOf } from '../saved-tests/propose/leaves.js';
import type { Tool } from '../types.js';
import type { Choices, Draft, Drafter, Slot } from './drafter.js';
import { isGuarded, isWait } from './names.js';
import { isValid, WORD } from './values.js';

export interface Variation {
  input: JsonObject;
  /** How it breaks the schema, if it does. */
  breach?: string;
}

const LONG = 1000;
const MOST_CHOICES = 8;

/** With `undefined`, the place is left out. */
export function withValue<T>(whole: T, [step, ...rest]: PathStep[], value: unknown): T {
  if (step === undefined) return value as T;
  const inner = withValue((whole as Record<PathStep, unknown>)[step], rest, value);
  if (Array.isArray(whole)) return whole.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner])) as T;
  return Object.fromEntries(Object.entries({ ...whole, [step]: inner }).filter(([, item]) => item !== undefined)) as T;
}

/** Values at and past each limit of a place, and of another type. Each has words for how it may break the schema. */
function edgesOf({ variant, key, value }: Slot): [value: unknown, breach: string][] {
  const { kind, schema = {} } = variant ?? {};
  const bound = (...keywords: string[]): number =>
    Number(keywords.map((keyword) => schema[keyword]).find((it) => typeof it === 'number'));
  const all = (breach: string, ...values: unknown[]): [unknown, string][] => values.map((it) => [it, breach]);
  const repeated = <T>(lengths: number[], make: (length: number) => T): T[] =>
    lengths.filter((length) => length >= 0 && length <= 10 * LONG).map(make);
  const mistyped = [
    ...all('is missing', undefined),
    ...all('has the wrong type', typeof value === 'string' ? 1 : WORD, null),
  ];
  if (kind === 'const') return [...mistyped, ...(typeof value === 'string' ? all('is none of its choices', WORD) : [])];
  if (kind === 'number') {
    const [least, most] = [bound('minimum', 'exclusiveMinimum'), bound('maximum', 'exclusiveMaximum')];
    // A tool that is told to wait does not hang.
    const numbers = [0, -1, least, least - 1, ...(isWait(key) ? [] : [most, most + 1, Math.min(LONG, most || LONG)])];
    return [
      ...mistyped,
      ...all('is out of bounds', ...numbers.filter(Number.isSafeInteger)),
      ...all('is no whole number or multiple', 0.5),
    ];
  }
  if (kind === 'string') {
    const lengths = [0, bound('minLength') - 1, bound('maxLength'), bound('maxLength') + 1, LONG];
    return [
      ...mistyped,
      ...all(
        'breaks its length, pattern or format',
        ...repeated(lengths, (length) => 'a'.repeat(length)),
        `é 😀 "'\\\n`,
      ),
    ];
  }
  if (!Array.isArray(value)) return [...mistyped, ...(kind === 'object' ? all('lacks what it requires', {}) : [])];
  const lengths = [0, bound('maxItems') + 1].filter((length) => length <= LONG && (value.length || !length));
  return [
    ...mistyped,
    ...all('has too few or too many items', ...repeated(lengths, (length) => Array(length).fill(value[0]))),
  ];
}

/** A draft with one thing changed at a time: its edges, valid or not, then its other choices, then its optional parts. */
export function variationsOf(tool: Tool, drafter: Drafter, choices: Choices): Variation[] {
  const schema = tool.inputSchema ?? {};
  const base = drafter.build(choices);
  const isFree = ({ key, value }: Slot): boolean => typeof value === 'number' || !isGuarded(key, tool);
  const edges = ({ input }: Draft, slots: Slot[]): Variation[] => {
    const wasValid = isValid(schema, input);
    const bySlot = slots
      .filter((slot) => slot.variant && slot.steps.length && isFree(slot))
      .map((slot) =>
        edgesOf(slot).map(([value, breach]): Variation => {
          const varied = withValue(input, slot.steps, value);
          return {
            input: varied,
            breach: wasValid && isValid(schema, varied) === false ? `${formatPath(slot.steps)} ${breach}` : undefined,
          };
        }),
      );
    // A slow tool gets only the first few. So each place takes its turn, valid values first, which get further in.
    return bySlot
      .flatMap((list) =>
        list.toSorted((a, b) => Number(!!a.breach) - Number(!!b.breach)).map((it, turn) => ({ it, turn })),
      )
      .sort((a, b) => a.turn - b.turn)
      .map(({ it }) => it);
  };
  const others = base.slots.filter(isFree).map((slot) => {
    const drafts = Array.from({ length: Math.min(slot.size, MOST_CHOICES) }, (_, index) =>
      drafter.build(new Map([...choices, [slot.path, index]])),
    );
    const filled = slot.variant ? undefined : drafts[1];
    const isChoice = (draft: Draft): boolean =>
      draft === filled || draft.slots.find(({ path }) => path === slot.path)?.variant?.kind === 'const';
    return {
      choices: drafts.filter(isChoice).map(({ input }) => ({ input })),
      edges: filled
        ? edges(
            filled,
            filled.slots.filter(({ steps }) => slot.steps.every((step, at) => step === steps[at])),
          )
        : [],
    };
  });
  const all: Variation[] = [
    ...edges(base, base.slots),
    ...others.flatMap((it) => it.choices),
    ...others.flatMap((it) => it.edges),
  ];
  const distinct = new Map(all.toReversed().map((it) => [stringifyJson(it.input), it]));
  distinct.delete(stringifyJson(base.input));
  return all.filter((it) => distinct.get(stringifyJson(it.input)) === it);
}

/** Inputs that are a little smaller, the boldest first. */
export function* smallerThan(
  input: JsonObject,
  tool: Tool,
  value: unknown = input,
  steps: PathStep[] = [],
): Generator<JsonObject> {
  if (isGuarded(keyOf(steps), tool)) return;
  const halves = (size: number): number[] => (size < 1 ? [] : [size, ...halves(Math.floor(size / 2))]);
  if (steps.length) yield withValue(input, steps, undefined);
  if (typeof value === 'number')
    for (const cut of halves(Math.ceil(Math.abs(value))))
      yield withValue(input, steps, Math.sign(value) * Math.max(0, Math.abs(value) - cut) || 0);
  if (typeof value === 'string' || Array.isArray(value)) {
    const items = [...value];
    for (const kept of halves(items.length).flatMap((cut) => [items.slice(0, -cut), items.slice(cut)]))
      yield withValue(input, steps, Array.isArray(value) ? kept : kept.join(''));
  }
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* smallerThan(input, tool, item, [...steps, index]);
  if (isObject(value))
    for (const [key, item] of Object.entries(value)) yield* smallerThan(input, tool, item, [...steps, key]);
}
