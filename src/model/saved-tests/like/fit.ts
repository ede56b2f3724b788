import { pairsOf } from '../../../util/text/diff.js';
import { ExactNumber, isObject, type JsonObject, stringifyJson } from '../../../util/json/json.js';
import { formatStep, type PathStep } from '../../../util/json/path.js';
import { childOf } from '../../calls/data.js';
import { isWithin } from '../../compare/forms.js';
import { ANY, hasPlaceholder, idNamesIn, splitPlaceholders } from './placeholders.js';
import { type Ids, TextMatcher, type TextSetting } from './text-match.js';

/** One place where a value departs from its template. A side that is undefined is missing. */
export interface Departure {
  steps: PathStep[];
  expected: unknown;
  actual: unknown;
}

/** What templates are read against. Places are JSONPaths into the value. */
export interface Setting extends TextSetting {
  ids?: Ids;
  unordered?: ReadonlySet<string>;
  tolerance?: ReadonlyMap<string, number>;
}

type Pair = [template?: number, value?: number];

export const isNumber = (value: unknown): value is number | ExactNumber =>
  typeof value === 'number' || value instanceof ExactNumber;

/** Pairs as many templates as can be with a value of their own, since a loose one may take what a strict one needs. */
function assign(
  templates: number[],
  values: number[],
  fits: (template: number, value: number) => boolean,
): Map<number, number> {
  const owners = new Map<number, number>();
  const place = (template: number, tried: Set<number>): boolean => {
    const free = values.find((value) => !owners.has(value) && fits(template, value));
    const taken = (value: number): boolean =>
      !tried.has(value) && fits(template, value) && place(owners.get(value) as number, tried.add(value));
    const value = free ?? [...owners.keys()].find(taken);
    if (value !== undefined) owners.set(value, template);
    return value !== undefined;
  };
  for (const template of templates) place(template, new Set());
  return owners;
}

/** Holds values against the templates of `like`, `at` and `text`: no key more or less, and lists in order unless told. */
export class Matcher {
  private readonly text: TextMatcher;

  constructor(private readonly setting: Setting = {}) {
    this.text = new TextMatcher(setting.ids ?? new Map(), setting);
  }

  /** The ids in the template are bound if it fits. */
  fits(template: unknown, value: unknown, path = '$'): boolean {
    return this.text.attempt(() => this.holds(template, value, path));
  }

  /** It binds no id. */
  wouldFit(template: unknown, value: unknown, path = '$'): boolean {
    return this.text.attempt(() => this.holds(template, value, path), false);
  }

  /** Where a value does not fit. An item that came into a list, or left it, is one departure. */
  *departures(expected: unknown, actual: unknown, path = '$', steps: PathStep[] = []): Generator<Departure> {
    if (this.fits(expected, actual, path)) return;
    if (Array.isArray(expected) && Array.isArray(actual)) {
      for (const [i, j] of this.pairs(expected, actual, path))
        yield* this.departures(expected[i ?? -1], actual[j ?? -1], `${path}[${j}]`, [...steps, j ?? i ?? 0]);
    } else if (isObject(expected) && isObject(actual)) {
      for (const [written, key] of this.keyPairs(expected, actual, path)) {
        const [item, step] = [written === undefined ? undefined : expected[written], key ?? written ?? ''];
        yield* this.departures(item, key === undefined ? undefined : actual[key], path + formatStep(step), [
          ...steps,
          step,
        ]);
      }
    } else yield { steps, expected, actual };
  }

  /** The items of a list's template and of the list that belong together. */
  pairs(templates: unknown[], values: unknown[], path: string): Pair[] {
    if (this.setting.unordered?.has(path))
      return this.pairsInAnyOrder(templates, values, path).sort(([a = Infinity], [b = Infinity]) => a - b || 0);
    return pairsOf(templates, [...values.keys()], (item, j) => this.wouldFit(item, values[j], `${path}[${j}]`));
  }

  /** What the ids in a template stand for, since a message would not show why they do not fit. */
  remarkOn(template: unknown): string {
    const { ids } = this.text;
    const [name] = idNamesIn({ like: template });
    if (name === undefined || typeof template !== 'string' || template.includes('\n')) return '';
    return ids.has(name)
      ? `. <id:${name}> is ${stringifyJson(ids.get(name)?.value)}`
      : `. <id:${name}> must be a word that no other id is`;
  }

  private holds(template: unknown, value: unknown, path: string): boolean {
    const { unordered, tolerance } = this.setting;
    if (value === undefined) return false;
    if (template === ANY) return true;
    if (typeof template === 'string') return this.holdsForText(template, value, path);
    if (Array.isArray(template)) {
      if (!Array.isArray(value) || value.length !== template.length) return false;
      const pairs = unordered?.has(path)
        ? this.pairsInAnyOrder(template, value, path)
        : template.map((_, i): Pair => [i, i]);
      return pairs.every(([i = -1, j = -1]) => this.holds(template[i], value[j], `${path}[${j}]`));
    }
    if (isObject(template)) {
      if (!isObject(value) || Object.keys(value).length !== Object.keys(template).length) return false;
      // A whole id is bound first, since a longer one may start with it.
      const pairs = this.keyPairs(template, value, path).sort(
        ([a = ''], [b = '']) => +isLoneId(template[b]) - +isLoneId(template[a]),
      );
      return pairs.every(
        ([written, key]) =>
          written !== undefined &&
          key !== undefined &&
          this.text.fits(written, key) &&
          this.holds(template[written], value[key], path + formatStep(key)),
      );
    }
    if (!isNumber(template) || !isNumber(value)) return template === value;
    const error = tolerance?.get(path);
    return error
      ? isWithin(Number(String(template)), Number(String(value)), error)
      : String(template) === String(value);
  }

  private holdsForText(template: string, value: unknown, path: string): boolean {
    if (isLoneId(template) && (isNumber(value) || typeof value === 'string'))
      return this.text.bind(template.slice('<id:'.length, -1), value, false);
    if (isNumber(value)) return /^<(time|number|now[^>]*)>$/.test(template) && this.text.fits(template, String(value));
    if (typeof value !== 'string') return false;
    if (!this.setting.unordered?.has(path)) return this.text.fits(template, value);
    const [wanted, lines] = [template.split('\n'), value.split('\n')];
    return (
      wanted.length === lines.length &&
      this.pairsInAnyOrder(wanted, lines, path).every(([i = -1, j = -1]) => this.holds(wanted[i], lines[j], ''))
    );
  }

  /** What fits nothing is paired in turn. */
  private pairsInAnyOrder(templates: unknown[], values: unknown[], path: string): Pair[] {
    const byText = new Map<string, number[]>();
    for (const [j, value] of values.entries())
      if (!byText.get(stringifyJson(value))?.push(j)) byText.set(stringifyJson(value), [j]);
    const owners = new Map<number, number>();
    const loose = [...templates.keys()].filter((i) => {
      const text = stringifyJson(templates[i]);
      const j = text.includes('<') ? undefined : byText.get(text)?.pop();
      return j === undefined || !owners.set(j, i);
    });
    const free = (): number[] => [...values.keys()].filter((j) => !owners.has(j));
    for (const [j, i] of assign(loose, free(), (i, j) => this.wouldFit(templates[i], values[j], `${path}[${j}]`)))
      owners.set(j, i);
    const [placed, spare] = [new Set(owners.values()), free()];
    const left = loose.filter((i) => !placed.has(i));
    const rest = Array.from({ length: Math.max(left.length, spare.length) }, (_, n): Pair => [left[n], spare[n]]);
    return [...[...owners].map(([j, i]): Pair => [i, j]), ...rest];
  }

  /** Each written key with the value's key that it stands for. A key may hold placeholders too. */
  private keyPairs(template: JsonObject, value: JsonObject, path: string): [written?: string, key?: string][] {
    const written = Object.keys(template);
    const pairs = new Map<string, string>();
    for (const name of written) {
      const [key = '', placeholder] = name.includes('<') ? splitPlaceholders(name) : [name];
      if (!placeholder && childOf(value, key) !== undefined) pairs.set(name, key);
    }
    const taken = new Set(pairs.values());
    const [open, keys] = [
      written.filter((name) => name.includes('<') && hasPlaceholder(name)),
      Object.keys(value).filter((key) => !taken.has(key)),
    ];
    const fits = (i: number, j: number): boolean => {
      const [name = '', key = ''] = [open[i], keys[j]];
      return this.text.attempt(
        () => this.text.fits(name, key) && this.holds(template[name], value[key], path + formatStep(key)),
        false,
      );
    };
    const owners = assign([...open.keys()], [...keys.keys()], fits);
    for (const [j, i] of owners) pairs.set(open[i] as string, keys[j] as string);
    const unknown = keys.filter((_key, j) => !owners.has(j));
    return [
      ...written.map((name): [string, string?] => [name, pairs.get(name)]),
      ...unknown.map((key): [undefined, string] => [undefined, key]),
    ];
  }
}

const isLoneId = (template: unknown): boolean => typeof template === 'string' && /^<id:[\w-]+>$/.test(template);

export const fits = (template: unknown, value: unknown): boolean => new Matcher().fits(template, value);
