import { isObject, stringifyJson } from '../../../util/json/json.js';
import { formatField, formatStep, type PathStep } from '../../../util/json/path.js';
import { finishNow } from '../../../util/work.js';
import { outputText, readBlock } from '../../calls/content.js';
import type { Answer } from '../../compare/answer.js';
import { findingsOf } from '../../compare/diff/differ.js';
import type { Span } from '../../compare/difference.js';
import type { Observation } from '../../compare/evidence.js';
import type { Value } from '../../compare/forms.js';
import { isFreshId } from '../../compare/id-pattern.js';
import { isTiming } from '../../compare/known-noise.js';
import { valueAt, variesAmong, type VaryingSpan, varyingSpans } from '../../compare/noise.js';
import { rulingOn, spanName, SPAN } from '../../compare/rules.js';
import { keyBefore, MAX_OPEN, observationOf } from '../../compare/survey.js';
import { type Token, Tokenizer } from '../../compare/tokens.js';
import { HIDDEN } from '../../servers/redact.js';
import { isNumber } from '../like/fit.js';
import { ANY, escapePlaceholders, INLINE, TEXT } from '../like/placeholders.js';
import { literal } from '../like/template.js';
import type { Expectation } from '../types.js';
import type { IdNames, Link } from './id-names.js';
import { areAkin, isIdKey, isParticular, keyOf, occurrences } from './leaves.js';
import { folderReference, nowFor, type Opening, withOpenings } from './openings.js';
import { answerOfSample, containerOf, DATA_ADDRESS, type Sample, TEXT_ADDRESS } from './sample.js';

export interface Making {
  /** The user's rules for the tool. */
  rules?: readonly string[];
  /** Without it, no id is named. */
  ids?: IdNames;
  links?: Link[];
  /** Names only the ids that later steps send. */
  isSparing?: boolean;
}

/** One value, key or line of the answer. */
interface Leaf {
  text: string;
  address: string;
  field: string;
  key: string;
  isLine?: boolean;
}

const NUMBER = '<number>';
/** In the line that describes a binary block. */
const BLOCK_SIZE = /(?<=^\[(?:image|audio|resource): .*, )[^,\n]+(?=\]$)/gm;
const ONE_WORD = /^[\w+/=.-]+$/;

/** Writes the template of an answer. It leaves open what the judge would call noise, and pins all else. */
export class TemplateMaker {
  private readonly answer: Answer;
  private readonly runs: Observation[];
  private readonly tokenizer: Tokenizer;
  private readonly hasVaryingBytes: boolean;
  private readonly unordered = new Set<string>();
  private readonly tolerance = new Map<string, number>();
  /** What was written for each text that varied. */
  private readonly varied = new Map<string, string>();

  /** @param controls Runs of the same call, from the same starting state. */
  constructor(
    private readonly sample: Sample,
    controls: Sample[],
    private readonly making: Making = {},
  ) {
    this.answer = answerOfSample(sample);
    this.hasVaryingBytes = new Set([sample, ...controls].map(bytesOf)).size > 1;
    this.tokenizer = new Tokenizer([sample.project]);
    this.runs = controls
      .map(answerOfSample)
      .map((other) => observationOf(finishNow(findingsOf(this.answer, other, MAX_OPEN, true)), other));
  }

  data(): unknown {
    const data = containerOf(this.sample.output);
    return data && this.value(data, DATA_ADDRESS, []);
  }

  text(): string {
    const template = this.lines({ text: outputText(this.sample.output), address: TEXT_ADDRESS, field: TEXT, key: '' });
    // Bytes that vary may have one size three times, and another the fourth.
    return this.hasVaryingBytes ? template.replace(BLOCK_SIZE, ANY) : template;
  }

  /** The template of a few words that have no place in the answer. */
  describe(text: string): string {
    const leaf = { text, address: '', field: '', key: '', isLine: true };
    const known = [...this.varied].flatMap(([was, written]) =>
      [...occurrences(text, was)].map((from) => ({ from, to: from + was.length, written })),
    );
    return withOpenings(text, [...this.openings(leaf), ...known], literal);
  }

  /** The orders and the floats that varied in what has been written so far, beside those that are `known`. */
  freedoms(known: Expectation = {}): Pick<Expectation, 'unordered' | 'tolerance'> {
    const unordered = [...new Set([...(known.unordered ?? []), ...this.unordered])];
    const tolerance = { ...Object.fromEntries(this.tolerance), ...known.tolerance };
    return { ...(unordered.length > 0 && { unordered }), ...(Object.keys(tolerance).length > 0 && { tolerance }) };
  }

  private rulingOn(name: string): ReturnType<typeof rulingOn> {
    return rulingOn(this.making.rules ?? [], name);
  }

  private noteOrder(address: string, field: string): void {
    const ruling = this.rulingOn(`${field} order`);
    if (ruling ? ruling === 'ignored' : variesAmong([undefined, ...this.runs], `${address} order`))
      this.unordered.add(field);
  }

  private value(value: unknown, address: string, steps: PathStep[]): unknown {
    const [field, key] = [formatField(steps), keyOf(steps)];
    if (this.rulingOn(Array.isArray(value) ? `${field} length` : field) === 'ignored') return ANY;
    if (Array.isArray(value)) {
      this.noteOrder(address, field);
      return value.map((item, index) => this.value(item, address + formatStep(index), [...steps, index]));
    }
    if (isObject(value)) {
      const names = Object.keys(value);
      // The shorter of two ids may be the start of the longer, and must have its name first.
      const byLength = names.toSorted((a, b) => lengthOf(value[a]) - lengthOf(value[b]));
      const made = new Map(
        byLength.map((name) => [name, this.value(value[name], address + formatStep(name), [...steps, name])]),
      );
      const entries = names.map((name) => [this.key(name, address + formatStep(name), key), made.get(name)] as const);
      return new Set(entries.map(([name]) => name)).size < names.length ? ANY : Object.fromEntries(entries);
    }
    const leaf = { text: typeof value === 'string' ? value : stringifyJson(value), address, field, key };
    if (typeof value === 'string')
      return value.includes('\n') ? this.lines(leaf) : withOpenings(value, this.openings(leaf), literal);
    const [opening] = value === null ? [] : this.openings(leaf, isNumber(value));
    return opening?.written ?? value;
  }

  private key(name: string, address: string, key: string): string {
    const leaf = { text: `"${name}"`, address: `${address} key`, field: '', key, isLine: true };
    // No reference is filled in there.
    const openings = this.openings(leaf).map((opening) =>
      opening.written.startsWith('$') ? { ...opening, written: ANY } : opening,
    );
    return withOpenings(leaf.text, openings, escapePlaceholders).slice(1, -1);
  }

  private lines(leaf: Leaf): string {
    this.noteOrder(leaf.address, leaf.field);
    const line = (text: string, index: number): string =>
      withOpenings(text, this.openings({ ...leaf, text, address: `${leaf.address}:${index}`, isLine: true }), literal);
    return leaf.text.split('\n').map(line).join('\n');
  }

  private valuesAt({ text, address }: Leaf, span: Span): Value[] {
    return [
      { text: text.slice(...span), clock: this.sample.clock },
      ...this.runs.map((run) => valueAt(run, address, text, span)),
    ];
  }

  /** @param isLiteral The leaf is a JSON number, which is open as a whole or not at all. */
  private openings(leaf: Leaf, isLiteral = false): Opening[] {
    const { text, address, field, isLine } = leaf;
    const tokens: Token[] = isLiteral ? [{ kind: 'number', text, start: 0 }] : finishNow(this.tokenizer.tokens(text));
    const hidden = [...text.matchAll(/\[hidden\]/g)].map(({ index }) => ({
      from: index,
      to: index + HIDDEN.length,
      written: ANY,
    }));
    const spans =
      this.runs.length > 1 ? varyingSpans({ runs: this.runs }, address, { text, clock: this.sample.clock }) : [];
    const links = this.links(leaf, isLiteral);
    const known = tokens.flatMap((token) => this.known(leaf, token) ?? []);
    const isFree = ({ from, to }: VaryingSpan): boolean =>
      ![...links, ...known].some((it) => it.from <= from && to <= it.to);
    const measured = spans.filter(isFree).flatMap((span) => this.measured(leaf, span, isLiteral) ?? []);
    const counts = ({ from, to }: Opening): boolean =>
      this.rulingOn(!isLine && to - from === text.length ? field : spanName(field, text, [from, to])) === 'counts';
    // A span that varied as a whole may hold what looks like a time or a timing.
    const open = [...this.ignored(leaf, tokens), ...[...measured, ...known].filter((opening) => !counts(opening))];
    // Else a line that is added beside it would pass.
    const isWhole = ({ from, to }: Opening): boolean => !isLine && to - from === text.length;
    const mayBreak = spans.some(({ texts }) => texts.some((one) => one.includes('\n')));
    const narrow = (opening: Opening): Opening =>
      opening.written !== ANY || isWhole(opening) || mayBreak ? opening : { ...opening, written: INLINE };
    return [...hidden, ...links, ...open.map(narrow)];
  }

  /** The values that later steps send. One that no control run changed is data. */
  private links(leaf: Leaf, isLiteral: boolean): Opening[] {
    const { ids, links = [] } = this.making;
    const { text, key, isLine } = leaf;
    return [...links, ...(ids?.sent ?? [])].flatMap((link) => {
      const isWhole = text === link.text;
      const starts = isWhole ? [0] : isLiteral || !ONE_WORD.test(link.text) ? [] : [...occurrences(text, link.text)];
      return starts.flatMap((from) => {
        const span: Span = [from, from + link.text.length];
        const texts = this.valuesAt(leaf, span).map((value) => value.text);
        const isAnId =
          isWhole && !isLine
            ? areAkin(key, link.key)
            : isIdKey(link.key) && (this.runs.length > 0 || text[from - 1] === '#');
        const isSteady = this.runs.length > 0 && texts.every((other) => other === link.text);
        if (!ids || isSteady || !(isAnId || isParticular(link.text))) return [];
        return { from, to: span[1], written: ids.placeholderFor(texts, link.key, link) };
      });
    });
  }

  private ignored({ text, field }: Leaf, tokens: Token[]): Opening[] {
    const rules = this.making.rules?.filter((rule) => rule.startsWith(`${field} ~ `)) ?? [];
    if (!rules.length) return [];
    const words = tokens
      .filter(({ kind }) => kind !== 'mark')
      .map(({ start, text }): Span => [start, start + text.length]);
    const phrases = rules.flatMap((rule): Span[] => {
      const [left = '', right = ''] = rule.slice(`${field} ~ `.length).split(SPAN);
      const from = text.indexOf(left) + left.length;
      return text.includes(left) ? [[from, right ? text.indexOf(right, from) : text.length]] : [];
    });
    const isIgnored = (span: Span): boolean => span[0] <= span[1] && rules.includes(spanName(field, text, span));
    return [...phrases, ...words].filter(isIgnored).map(([from, to]) => ({ from, to, written: ANY }));
  }

  /** The noise that needs no measuring. */
  private known(leaf: Leaf, token: Token): Opening | undefined {
    const { kind, text, start: from } = token;
    const opening = (written: string | undefined, length = text.length): Opening | undefined =>
      written ? { from, to: from + length, written } : undefined;
    if (kind === 'mark' || kind === 'word' || kind === 'uuid') return undefined;
    if (kind === 'project' || kind === 'run' || kind === 'temporary')
      return opening(folderReference(token, leaf.text, this.sample.project) ?? ANY);
    const values = this.valuesAt(leaf, [from, from + text.length]);
    const key = !leaf.isLine && text === leaf.text ? leaf.key : keyBefore({ before: leaf.text }, { from });
    if (!isTiming(text, key, this.answer)) return opening(nowFor(values));
    const units = new Set(values.map((value) => value.text.replace(/^[\d.e-]+/, '')));
    return units.size > 1 ? opening(ANY) : opening(NUMBER, /^[\d.]+(e-\d+)?/.exec(text)?.[0].length);
  }

  private measured(leaf: Leaf, span: VaryingSpan, isLiteral: boolean): Opening | undefined {
    const { from, to, form, texts } = span;
    if (form.kind === 'jitter' && isLiteral) {
      this.tolerance.set(leaf.field, Math.max(form.tolerance, this.tolerance.get(leaf.field) ?? 0));
      return undefined;
    }
    const { ids, isSparing } = this.making;
    let written = form.kind === 'uuid' ? '<uuid>' : form.kind === 'number' || form.kind === 'jitter' ? NUMBER : ANY;
    if (form.kind === 'duration' && new Set(texts.map((text) => text.replace(/^[\d.]+/, ''))).size === 1) {
      written = (texts[0] ?? '').replace(/^[\d.]+/, NUMBER);
    }
    if (form.kind === 'id' && form.prefix) written = form.prefix + NUMBER;
    if (ids && !isSparing && isFreshId(span)) {
      const name = leaf.isLine
        ? (/([A-Za-z]+)[\W_]*$/.exec(leaf.text.slice(Math.max(0, from - 30), from))?.[1] ?? '')
        : leaf.key;
      const [start = '', rests = texts] = ids.startOf(texts) ?? [];
      written = start + ids.placeholderFor(rests, name);
    } else if (texts[0]) this.varied.set(texts[0], written);
    return { from, to, written };
  }
}

const lengthOf = (value: unknown): number => (typeof value === 'string' ? value.length : Number.MAX_SAFE_INTEGER);

const bytesOf = ({ output }: Sample): string =>
  String(output.output.map(readBlock).flatMap((block) => (block.kind === 'binary' ? block.data : [])));
