import { isObject, jsonInText, stringifyJson } from '../../../util/json/json.js';
import { SHORTEST_FRESH_ID } from '../../compare/forms.js';
import { type Clock, DAY, HOUR, isOfRun, MINUTE, readTime, SECOND, TIME_PATTERN } from '../../compare/times.js';
import { NUMBER_PATTERN, UUID_PATTERN } from '../../compare/tokens.js';
import { splitPlaceholders } from './placeholders.js';

/** What each `<id:NAME>` has stood for: a word of a text, or a whole value. */
export type Ids = Map<string, { value: unknown; isText: boolean }>;

export interface TextSetting {
  clock?: Clock;
  /** What `<data>` stands for. */
  structured?: unknown;
  /** The text of the expectation. An id that is written out in it is no fresh one. */
  written?: string;
}

export const TIME_UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };

const UUID = new RegExp(UUID_PATTERN, 'y');
const NUMBER = new RegExp(NUMBER_PATTERN, 'y');
const ANY_TIME = new RegExp(TIME_PATTERN, 'uy');
/** A date alone is no `<time>`. */
const ISO_OR_EPOCH =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?|\d{10}(?:\d{3}){0,3}(?:\.\d{1,9})?/y;
const WORD = /[\p{L}\p{N}_+/=.-]{1,4000}/uy;
const NO_VALUE = /^(null|undefined|None|NaN)$/;

const sortKeys = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
/** JSON with its keys in order. */
export const canonical = (value: unknown): string => JSON.stringify(JSON.parse(stringifyJson(value)), sortKeys);

/** Whether a text is the structured content again. Python sends what it wraps in `result` bare, and a list item by item. */
export function spellsData(text: string, structured: unknown): boolean {
  const spells = (part: string, value: unknown): boolean => {
    const parsed = jsonInText(part);
    return parsed !== undefined && canonical(parsed) === canonical(value);
  };
  if (structured === undefined || spells(text, structured)) return structured !== undefined;
  if (!isObject(structured) || String(Object.keys(structured)) !== 'result') return false;
  const { result } = structured;
  if (!Array.isArray(result)) return text === result || text === stringifyJson(result) || spells(text, result);
  return (
    text === result.join('\n') ||
    spells(text, result) ||
    spells(`[${text.replace(/(?<=^[}\]]|^[[{].*[}\]])\n(?=[[{])/gm, ',')}]`, result)
  );
}

function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0];
}

/** Holds texts against templates. It never backtracks past an `<any>`, so no template takes long. */
export class TextMatcher {
  private readonly owners: Map<string, string>;
  private readonly bound: string[] = [];

  constructor(
    readonly ids: Ids,
    private readonly setting: TextSetting,
  ) {
    this.owners = new Map([...ids].map(([name, { value }]) => [String(value), name]));
  }

  /** Runs a test. The ids that it binds stay only if it holds, and `keeps`. */
  attempt(test: () => boolean, keeps = true): boolean {
    const { length } = this.bound;
    const holds = test();
    for (const name of holds && keeps ? [] : this.bound.splice(length)) {
      this.owners.delete(String(this.ids.get(name)?.value));
      this.ids.delete(name);
    }
    return holds;
  }

  /** Whether a name may stand for a value: always the same one, and no other name's. */
  bind(name: string, value: unknown, isText: boolean): boolean {
    const text = String(value);
    if (this.ids.has(name) || this.owners.has(text)) return this.owners.get(text) === name;
    const isWritten = text.length >= SHORTEST_FRESH_ID && /\d/.test(text) && this.setting.written?.includes(text);
    if (!text || NO_VALUE.test(text) || isWritten) return false;
    this.ids.set(name, { value, isText });
    this.owners.set(text, name);
    return this.bound.push(name) > 0;
  }

  fits(template: string, text: string): boolean {
    if (!template.includes('<')) return template === text;
    // Each `<any>` starts a chain, and each `<inline>` a sequence within it.
    const chains: string[][][] = [[[]]];
    for (const [index, part] of splitPlaceholders(template).entries()) {
      if (index % 2 && part === 'any') chains.push([[]]);
      else if (index % 2 && part === 'inline') chains.at(-1)?.push([]);
      else chains.at(-1)?.at(-1)?.push(part);
    }
    return this.attempt(() => {
      let position = 0;
      for (const [index, chain] of chains.entries()) {
        const isLast = index === chains.length - 1;
        if (position >= 0) position = this.search(chain, text, [position, index ? text.length : 0], isLast);
      }
      return position === text.length;
    });
  }

  /** The end of the first match that starts in a range, or -1. With `isLast`, only one that ends the text counts. */
  private search(
    [first = [], ...rest]: string[][],
    text: string,
    [from, to]: [number, number],
    isLast: boolean,
  ): number {
    const [lead = ''] = first;
    const endsText = isLast && !rest.length;
    if (endsText && first.length === 1) {
      const start = text.length - lead.length;
      return start >= from && start <= to && text.endsWith(lead) ? text.length : -1;
    }
    const within = text.slice(0, to + lead.length);
    const lineEnd = (at: number): number => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length);
    for (let start = within.indexOf(lead, from); start >= 0 && start <= to;) {
      let [end, next] = [-1, start + 1];
      const fits = (): boolean => {
        end = this.endOf(first, text, start, endsText);
        // Where the rest does not fit, it does not fit after a later match on this line either.
        if (end >= 0 && rest.length && end <= lineEnd(start)) next = Math.max(next, lineEnd(start) - (end - start) + 1);
        for (const [index, sequence] of rest.entries())
          if (end >= 0) end = this.search([sequence], text, [end, lineEnd(end)], isLast && index === rest.length - 1);
        return end >= (isLast ? text.length : 0);
      };
      if (this.attempt(fits)) return end;
      start = next > within.length ? -1 : within.indexOf(lead, next);
    }
    return -1;
  }

  /** Where a sequence of literal parts and placeholders ends if it starts at `start`, or -1. */
  private endOf(sequence: string[], text: string, start: number, isLast: boolean): number {
    let position = start;
    for (const [index, part] of sequence.entries()) {
      const next = sequence[index + 1] ?? '';
      const end = isLast && index === sequence.length - 2 ? text.length - next.length : undefined;
      const found = index % 2 ? this.valueAt(part, text, position, next, end) : part;
      if (found === undefined || !text.startsWith(found, position)) return -1;
      position += found.length;
    }
    return position;
  }

  /** What a placeholder stands for at a place. `next` follows it, and `end` is where it must end, if that is known. */
  private valueAt(name: string, text: string, position: number, next: string, end?: number): string | undefined {
    if (name === 'uuid' || name === 'number') return matchAt(name === 'uuid' ? UUID : NUMBER, text, position);
    if (name.startsWith('id:')) return this.idAt(name.slice('id:'.length), text, position, next, end);
    if (name === 'data') {
      const found = text.slice(position, end ?? (next ? text.lastIndexOf(next) : undefined));
      return spellsData(found, this.setting.structured) ? found : undefined;
    }
    const found = matchAt(name === 'time' ? ISO_OR_EPOCH : ANY_TIME, text, position);
    const time = found && readTime(found, this.setting.clock?.start ?? 0);
    if (!time || name === 'time') return time ? found : undefined;
    const [, amount = 0, unit = 's'] = /([+-]\d+)(\w)/.exec(name) ?? [];
    const readings = time.readings.map((at) => at - Number(amount) * TIME_UNITS[unit as keyof typeof TIME_UNITS]);
    return this.setting.clock && isOfRun({ ...time, readings }, this.setting.clock) ? found : undefined;
  }

  private idAt(name: string, text: string, position: number, next: string, end?: number): string | undefined {
    const known = this.ids.get(name);
    if (known) return String(known.value);
    const word = matchAt(WORD, text, position) ?? '';
    const uuid = matchAt(UUID, text, position) ?? '';
    let length = end === undefined ? word.replace(/\.+$/, '').length : end - position;
    if (end === undefined && next)
      length = text.slice(position, position + word.length + next.length).indexOf(next, uuid.length || 1);
    const found = length > 0 && length <= word.length ? word.slice(0, length) : '';
    return this.bind(name, found, true) ? found : undefined;
  }
}
