import { isObject, type JsonObject } from '../../../util/json/json.js';
import { formatPath, type PathStep } from '../../../util/json/path.js';
import { quotePattern } from '../../compare/tokens.js';
import { replaceSpans } from '../../secrets/find-escaped.js';
import type { SecretSet } from '../../secrets/secret-set.js';
import { ANY, escapePlaceholders } from '../like/placeholders.js';
import { mapLeaves } from '../propose/leaves.js';
import { escapeReferences, splitReferences } from '../references.js';
import type { Expectation } from '../types.js';

const ANY_TEXT = '[^]*';

/** Rewrites an expectation so that any value passes where it held a secret. */
export class ExpectationOpener {
  /** @param isKept Tells the values that stay as they are. */
  constructor(
    private readonly secrets: SecretSet,
    private readonly isKept: (value: unknown) => boolean,
  ) {}

  open({ like, text, at, equals, contains, matches, structured, schema, ...others }: Expectation): Expectation {
    const paths = Object.entries(at ?? {}).filter(([path]) => !this.secrets.isInKey(path));
    const opened: Expectation = { like: this.template(like), text: this.template(text) as string | undefined };
    const values = Object.fromEntries(paths.map(([path, value]) => [path, this.template(value)]));
    // These take no placeholder, so what holds a secret moves to a key that does.
    opened.structured = this.prune(structured, [], (steps, value) => {
      const literal = mapLeaves(value, (leaf) =>
        typeof leaf.value === 'string' ? escapePlaceholders(leaf.value) : leaf.value,
      );
      values[escapeReferences(formatPath(steps))] = this.template(literal);
    }) as JsonObject | undefined;
    opened.schema = this.prune(schema, [], () => {}) as JsonObject | undefined;
    const patterns = matches === undefined ? [] : [this.text(matches, ANY_TEXT)];
    if (!this.isSecret(equals)) opened.equals = equals;
    else if (like === undefined) opened.like = this.template(escapePlaceholders(equals ?? ''));
    else patterns.push(`^${this.text(equals ?? '', ANY_TEXT, quotePattern)}$`);
    if (!this.isSecret(contains)) opened.contains = contains;
    else patterns.push(this.text(contains ?? '', ANY_TEXT, quotePattern));
    opened.matches = patterns.length > 1 ? `^${patterns.map((it) => `(?=[^]*?(?:${it}))`).join('')}` : patterns[0];
    if (Object.keys(values).length) opened.at = values;
    if (opened.schema && !Object.keys(opened.schema).length) opened.schema = undefined;
    return Object.fromEntries(Object.entries({ ...others, ...opened }).filter(([, value]) => value !== undefined));
  }

  private isSecret(value: unknown): boolean {
    if (this.isKept(value)) return false;
    return typeof value === 'string' ? this.text(value, '') !== this.text(value, ANY) : this.secrets.isNumber(value);
  }

  /** References stay. `quote` prepares the text around the secrets. */
  private text(written: string, standIn: string, quote = (text: string): string => text): string {
    if (this.isKept(written)) return written;
    const parts = splitReferences(written).map((part, index) => {
      if (index % 2) return part;
      const keep = (text: string): string => escapeReferences(quote(text));
      return replaceSpans(part, this.secrets.spansIn(part), () => standIn, keep);
    });
    return parts.join('');
  }

  private template(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.template(item));
    if (!isObject(value)) {
      if (!this.isSecret(value)) return value;
      return typeof value === 'string' ? this.text(value, ANY) : ANY;
    }
    if (Object.keys(value).some((key) => this.secrets.isInKey(key))) return ANY;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.template(item)]));
  }

  /** Takes out each key that is a secret, or whose value is one or lists one. */
  private prune(value: unknown, steps: PathStep[], onRemove: (steps: PathStep[], value: unknown) => void): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.prune(item, [...steps, index], onRemove));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).flatMap(([key, item]) => {
      if (this.secrets.isInKey(key)) return [];
      if (![item].flat(Infinity).some((it) => this.isSecret(it))) {
        return [[key, this.prune(item, [...steps, key], onRemove)]];
      }
      onRemove([...steps, key], item);
      return [];
    });
    return Object.fromEntries(entries);
  }
}
