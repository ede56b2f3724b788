import { messageOf } from '../../../util/errors.js';
import { exampleOf } from '../example-arguments.js';
import { parseArguments, parseStrictJson } from '../../../util/json/syntax.js';
import { ExactNumber, isObject, parseJson, stringifyJson, type JsonObject } from '../../../util/json/json.js';
import { hasUnlistedParameters } from '../../definitions/parameters.js';
import { AS_JSON, labelOf, schemaAt, type Shape, shapeOf, tagOf, type Variant } from './variants.js';
import { childOf } from '../../calls/data.js';
import { propertiesOf, requiredOf } from '../../definitions/subschemas.js';
import type { PathStep } from '../../../util/json/path.js';

/** Beyond these, a value is edited as JSON. */
const MAX_DEPTH = 12;
const MAX_CHILDREN = 200;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** A field's state under a variant that the user switched away from. */
interface SavedState {
  value: unknown;
  typed?: string;
  error?: string;
  childFields: Map<PathStep, Field>;
}

/** Typed text that does not parse, and so is not in the form's JSON. */
export interface Typo {
  path: PathStep[];
  typed: string;
  error: string;
}

let fieldCount = 0;

/**
 * One node of a form's value, with what the user has typed or picked there. The root holds the value. Children exist
 * only under a value that is set, which is how a recursive schema opens on demand.
 */
export class Field {
  readonly id = `field-${++fieldCount}`;
  /** Why the typed text is not a value. The last good value stays meanwhile, and the form must not be sent. */
  error?: string;
  private typed?: string;
  private chosen?: Variant;
  private rootValue: unknown;
  private childFields = new Map<PathStep, Field>();
  private readonly savedStates = new Map<Variant, SavedState>();
  private readonly shape: Shape;

  constructor(
    schema: unknown,
    private readonly root: unknown = schema,
    readonly parent?: Field,
    public key: PathStep = '',
  ) {
    this.shape = shapeOf(schema, root);
  }

  get schema(): JsonObject {
    return this.shape.schema;
  }

  get variants(): Variant[] {
    return this.shape.variants;
  }

  get path(): PathStep[] {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** Undefined while unset. */
  get value(): unknown {
    return this.parent ? childOf(this.parent.value, this.key) : this.rootValue;
  }

  get isRequired(): boolean {
    return requiredOf(this.parent?.variant?.schema ?? {}).includes(this.key as string);
  }

  /** Whether the schema lists this key, so that its field stays when it is unset. */
  get isListed(): boolean {
    return this.isRequired || childOf(this.parent?.variant?.schema.properties, this.key) !== undefined;
  }

  /** The variant that the value is shown as. It stays put once found, so that a control never changes while in use. */
  get variant(): Variant | undefined {
    const { value } = this;
    if (this.chosen || value === undefined) return this.chosen;
    const fitting = this.variants.filter((variant) => this.fits(variant, value));
    const scores = fitting.map((variant) => this.score(variant, value));
    return (this.chosen = fitting[scores.indexOf(Math.max(...scores))] ?? AS_JSON);
  }

  /** The only variant besides null, if it is no fixed choice. Such a field needs no picker. */
  get sole(): Variant | undefined {
    const [first, second] = this.variants.filter(({ value }) => value !== null);
    return second || first?.kind === 'const' ? undefined : first;
  }

  /** Which control edits the value. A map, or a value that is too deep or too long, gets a JSON box. */
  get control(): Variant['kind'] | undefined {
    const { kind, schema = {} } =
      (this.value === null && this.typed === undefined && this.sole) || (this.variant ?? this.sole ?? {});
    if (kind !== 'object' && kind !== 'array') return kind;
    const listed = Object.keys(propertiesOf(schema)).length;
    const isMap = kind === 'object' && !listed && (this.parent || hasUnlistedParameters(schema));
    const size = Math.max(listed, Object.keys(this.value ?? {}).length);
    return this.typed !== undefined || isMap || size > MAX_CHILDREN || this.path.length > MAX_DEPTH ? 'json' : kind;
  }

  /** What the text box holds: the user's own text, if they typed any. */
  get text(): string {
    const { value, typed, control } = this;
    if (typed !== undefined || value === undefined) return typed ?? '';
    if (control === 'json') return stringifyJson(value, 2);
    return value === null ? '' : String(value);
  }

  get children(): Field[] {
    const { value, control } = this;
    if (!value || (control !== 'object' && control !== 'array')) return [];
    const schema = this.variant?.schema ?? {};
    const keys = Array.isArray(value)
      ? value.keys()
      : new Set([...Object.keys(propertiesOf(schema)), ...requiredOf(schema), ...Object.keys(value)]);
    const child = (key: PathStep): Field =>
      this.childFields.get(key) ?? new Field(schemaAt(schema, key), this.root, this, key);
    this.childFields = new Map([...keys].map((key) => [key, child(key)]));
    return [...this.childFields.values()];
  }

  /** The first field whose text is not a value. */
  get faulty(): Field | undefined {
    return this.error ? this : this.children.map((child) => child.faulty).find(Boolean);
  }

  get typos(): Typo[] {
    const { path, typed = '', error } = this;
    return error ? [{ path, typed, error }] : this.children.flatMap((child) => child.typos);
  }

  /** Restores unparsed text, if its field still is a number or JSON box. */
  restore({ path: [key, ...path], typed, error }: Typo): void {
    if (key !== undefined) return this.children.find((child) => child.key === key)?.restore({ path, typed, error });
    if (this.control === 'number' || this.control === 'json') [this.typed, this.error] = [typed, error];
  }

  label(variant: Variant): string {
    return labelOf(variant, this.root);
  }

  /** Replaces the value, and forgets what was typed. Undefined unsets a key, or removes a row. */
  set(value: unknown, variant?: Variant): void {
    const { variant: last, typed, error, childFields } = this;
    if (last) this.savedStates.set(last, { value: this.value, typed, error, childFields });
    this.typed = this.error = undefined;
    this.chosen = variant;
    this.childFields = new Map();
    this.write(value);
  }

  /** Whether the field once had a value of this variant, which `choose` brings back. */
  hasSaved(variant: Variant): boolean {
    return this.savedStates.get(variant)?.value !== undefined;
  }

  /** Unsets the value, and forgets the saved states of all variants. */
  clear(): void {
    this.set(undefined);
    this.savedStates.clear();
  }

  /** Switches to a variant, as the user last left it if they have been there. */
  choose(next: Variant): void {
    const earlier = this.savedStates.get(next);
    const start = earlier ? earlier.value : exampleOf(undefined, this.root, next);
    const carried = isObject(start) ? this.carriedTo(next, earlier !== undefined) : [];
    this.set(carried.length ? { ...(start as JsonObject), ...Object.fromEntries(carried) } : start, next);
    if (!earlier) return;
    ({ typed: this.typed, error: this.error, childFields: this.childFields } = earlier);
    for (const [key, value] of carried) if (value !== childOf(start, key)) this.childFields.delete(key);
  }

  type(text: string): void {
    const { control, isListed, sole } = this;
    // A value of the wrong type stays in its JSON box while the user corrects it.
    if (sole && !(control === 'json' && this.variant === AS_JSON)) this.chosen = sole;
    this.typed = text;
    this.error = undefined;
    if (control === 'string') return this.write(text);
    if (isListed && !text.trim()) return this.write(undefined);
    try {
      if (control === 'json') this.write(this.parent ? parseStrictJson(text) : parseArguments(text));
      else if (NUMBER.test(text.trim())) this.write(parseJson(text));
      else this.error = 'Expected a number, such as 12 or -3.05';
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  /** Adds a row to an array. Returns its field. */
  addRow(): Field | undefined {
    const rows = this.value as unknown[];
    this.write([...rows, exampleOf(schemaAt(this.variant?.schema ?? {}, rows.length), this.root)]);
    return this.children.at(-1);
  }

  /**
   * The entries to keep when switching between object variants: shared keys, and keys that the schema does not list.
   */
  private carriedTo(next: Variant, isReturn: boolean): [string, unknown][] {
    const { value, variant: last } = this;
    if (!last || !isObject(value) || next.kind !== 'object') return [];
    const lists = ({ schema }: Variant, key: string): boolean => childOf(schema.properties, key) !== undefined;
    const needs = ({ schema }: Variant, key: string): boolean => requiredOf(schema).includes(key);
    const stays = (from: Variant, to: Variant, key: string): boolean =>
      !tagOf(to, key, this.root) && (needs(from, key) ? needs(to, key) : lists(to, key) || !lists(from, key));
    return Object.entries(value).filter(([key]) => stays(last, next, key) && (!isReturn || stays(next, last, key)));
  }

  private write(value: unknown): void {
    const { parent, key } = this;
    if (!parent) return void (this.rootValue = value);
    const holder = parent.value;
    if (!Array.isArray(holder)) {
      const next = { ...(holder as JsonObject), [key]: value };
      if (value === undefined) delete next[key];
      return parent.write(next);
    }
    if (value === undefined) parent.closeGap(this);
    parent.write(holder.flatMap((row, index) => (index !== key ? [row] : value === undefined ? [] : [value])));
  }

  /** The rows after a removed one move up with what was typed in them. In a tuple each place has its own schema. */
  private closeGap(removed: Field): void {
    const { prefixItems, items } = this.variant?.schema ?? {};
    const rows = prefixItems || Array.isArray(items) ? [] : this.children.filter((row) => row !== removed);
    this.childFields = new Map(rows.map((row, index) => [(row.key = index), row]));
  }

  private fits({ kind, value: only }: Variant, value: unknown): boolean {
    if (kind === 'const') return stringifyJson(only) === stringifyJson(value);
    if (kind === 'object') return isObject(value);
    if (kind === 'array') return Array.isArray(value);
    // A text box would turn a carriage return into a line feed.
    if (kind === 'string') return typeof value === 'string' && !value.includes('\r');
    return kind === 'json' || typeof value === 'number' || value instanceof ExactNumber;
  }

  /** Among branches that fit: a fixed choice or a matching tag wins, and then the most keys in common. */
  private score(variant: Variant, value: unknown): number {
    const { kind, schema } = variant;
    if (kind !== 'object') return kind === 'const' ? Infinity : kind === 'json' ? -Infinity : 0;
    let score = -requiredOf(schema).filter((key) => childOf(value, key) === undefined).length;
    for (const key of Object.keys(propertiesOf(schema))) {
      const item = childOf(value, key);
      if (item === undefined) continue;
      const tag = tagOf(variant, key, this.root);
      score += !tag ? 1 : tag === stringifyJson(item) ? MAX_CHILDREN : -MAX_CHILDREN;
    }
    return score;
  }
}
