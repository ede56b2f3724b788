import { isObject, jsonInText } from '../../util/json/json.js';
import { HIDDEN } from '../servers/redact.js';
import { findEscaped, type Finder, merged, replaceSpans, type Span } from './find-escaped.js';
import { scalarText } from './find-secrets.js';
import { hideInJson } from './redactor.js';
import { encodedForms, finderOf, isLong, LONG_SECRET, SHORTEST_SECRET, tokenAround } from './spellings.js';

const SHORTEST_LINE = 16;
/** Where a report has cut a long value short. */
const CUT = /…|\n\[truncated: /g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Whether a secret is unlikely to occur by chance, so that it is also hidden inside a word or a key. */
export const isDistinctive = (secret: string): boolean =>
  isLong(secret) && !/^([A-Z]?[a-z_]{1,15}|\d{1,11})$/.test(secret);

/** Values that are known to be secrets, however short. It finds them as they are, encoded and under escapes. */
export class SecretSet {
  private readonly values: Set<string>;
  /** By their last characters, so that one pass over a text finds any number of them. */
  private readonly byEnding = new Map<string, string[]>();
  private readonly words: string[];
  private readonly findShort: Finder;

  constructor(secrets: Iterable<string>) {
    // A diff shows a private key line by line.
    const lines = (secret: string): string[] => secret.split(/\r?\n/).filter(({ length }) => length >= SHORTEST_LINE);
    this.values = new Set([...secrets].filter((secret) => secret.trim()).flatMap((it) => [it, ...lines(it)]));
    const values = [...this.values];
    for (const form of [...values.filter(isDistinctive), ...values.filter(isLong).flatMap(encodedForms)]) {
      const ending = form.slice(-LONG_SECRET);
      const forms = this.byEnding.get(ending) ?? [];
      this.byEnding.set(ending, forms);
      forms.push(form);
    }
    this.words = values.filter((value) => !isDistinctive(value) && value.length >= SHORTEST_SECRET);
    this.findShort = finderOf(this.words.filter((word) => !isLong(word)));
  }

  spansIn(text: string): Span[] {
    if (this.values.has(text)) return [[0, text.length]];
    return this.values.size ? findEscaped(text, this.find) : [];
  }

  /** Whether a key gives a secret away. The password "password" does not make a secret of that key. */
  isInKey(key: string): boolean {
    return this.spansIn(key).some(([start, end]) => isDistinctive(key.slice(start, end)));
  }

  /** JSON stays valid JSON. */
  readonly hideText = (text: string): string => {
    const spans = merged([...this.spansIn(text), ...this.truncatedSecrets(text)]);
    if (!spans.length) return text;
    const hidden = replaceSpans(text, spans, () => HIDDEN);
    return jsonInText(text) && !jsonInText(hidden) ? hideInJson(text, this.find) : hidden;
  };

  /** A copy with `[hidden]` for each secret. */
  hide<T>(value: T): T {
    if (!this.values.size) return value;
    if (typeof value === 'string') return this.hideText(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.hide(item)) as T;
    if (!isObject(value)) return (this.isNumber(value) ? HIDDEN : value) as T;
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [this.isInKey(key) ? this.hideText(key) : key, this.hide(item)]),
    ) as T;
  }

  /** Whether a value is a number that is a secret, such as a PIN. */
  isNumber(value: unknown): boolean {
    const text = typeof value === 'string' ? '' : (scalarText(value) ?? '');
    return text.length >= SHORTEST_SECRET && this.values.has(text);
  }

  private readonly find = (text: string): Span[] => {
    const spans = this.findShort(text);
    for (let end = LONG_SECRET; this.byEnding.size && end <= text.length; end++) {
      for (const value of this.byEnding.get(text.slice(end - LONG_SECRET, end)) ?? []) {
        const span: Span = [end - value.length, end];
        if (text.endsWith(value, end)) spans.push(this.values.has(value) ? span : tokenAround(text, span));
      }
    }
    for (const word of this.words) {
      for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
        const end = at + word.length;
        if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(end))) spans.push([at, end]);
      }
    }
    return spans;
  };

  /** Finds the prefixes of secrets that a truncated text ends with. */
  private truncatedSecrets(text: string): Span[] {
    return [...text.matchAll(CUT)].flatMap(({ index: cut }) =>
      [...this.values].flatMap((value): Span[] => {
        const quoted = JSON.stringify(value).slice(1, -1);
        const before = text.slice(Math.max(0, cut - quoted.length), cut);
        const lead = value.slice(0, SHORTEST_SECRET);
        for (let at = before.indexOf(lead); at !== -1; at = before.indexOf(lead, at + 1)) {
          const part = before.slice(at);
          if (value.startsWith(part) || quoted.startsWith(part)) return [[cut - part.length, cut]];
        }
        return [];
      }),
    );
  }
}
