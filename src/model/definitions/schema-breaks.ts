import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { formatStep } from '../../util/json/path.js';
import { followPointer, isPointer, listOf, propertiesOf } from './subschemas.js';

/** A way in which the new schema fails a client that was written for the old one. `path` follows a `$`. */
export interface SchemaBreak {
  path: string;
  what: string;
}

/** An input must accept all that it did. An output must promise all that it did. */
export type Side = 'input' | 'output';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
/** Keywords that cannot be ordered by strictness, so any new value counts as a break. */
const OPAQUE = ['pattern', 'format', 'uniqueItems', 'not', 'if', 'then', 'else', 'contains', 'dependentRequired'];
const MAX_REF_DEPTH = 16;
const MAX_BREAKS = 50;
const ANYTHING = {};
const IN_BRANCH = ', in one of the alternatives';

const shown = (value: unknown): string => (value === undefined ? 'none' : oneLine(stringifyJson(value), 80));
const valuesOf = (schema: JsonObject): string[] | undefined =>
  ('const' in schema ? [schema.const] : (schema.enum as unknown[] | undefined))?.map?.((value) => stringifyJson(value));

function typeOfValue(value: unknown): string {
  if (value === null || Array.isArray(value)) return value ? 'array' : 'null';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

function merge(a: JsonObject, b: JsonObject): JsonObject {
  const required = [...listOf(a.required), ...listOf(b.required)];
  return { ...a, ...b, properties: { ...propertiesOf(a), ...propertiesOf(b) }, required };
}

/** A schema as alternatives of one type each, with its references followed and `allOf` merged. */
function alternatives(schema: unknown, root: unknown, open: unknown[] = []): JsonObject[] {
  if (schema === false) return [];
  if (!isObject(schema) || open.includes(schema) || open.length > MAX_REF_DEPTH) return [ANYTHING];
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const expand = (part: unknown): JsonObject[] => alternatives(part, root, [...open, schema]);
  const factors = [
    ...(isPointer($ref) ? [expand(followPointer(root, $ref))] : []),
    ...listOf(allOf).map(expand),
    ...[anyOf, oneOf].filter(Array.isArray).map((branches) => branches.flatMap(expand)),
  ];
  const merged = factors.reduce(
    (all, factor) => all.flatMap((a) => factor.map((b) => merge(b, a))).slice(0, 500),
    [own],
  );
  return merged.flatMap((one) => {
    const values = 'const' in one ? [one.const] : listOf(one.enum);
    const types = one.type === undefined ? [...new Set(values.map(typeOfValue))] : [one.type].flat();
    if (types.length < 2) return [{ ...one, type: types[0] }];
    if (!values.length) return types.map((type) => ({ ...one, type }));
    return values.map((value) => ({ ...one, type: typeOfValue(value), const: value }));
  });
}

const covers = (outer: unknown, inner: unknown): boolean =>
  outer === undefined || outer === inner || (outer === 'number' && inner === 'integer');

class Comparison {
  private readonly known = new Map<unknown, Map<unknown, SchemaBreak[]>>();

  constructor(
    private readonly side: Side,
    private readonly roots: [before: unknown, after: unknown],
  ) {}

  /** Memoized, which also ends the recursion in a schema that refers to itself. */
  breaks(before: unknown, after: unknown): SchemaBreak[] {
    const pairs = this.known.get(before) ?? new Map<unknown, SchemaBreak[]>();
    this.known.set(before, pairs);
    if (!pairs.has(after)) pairs.set(after, []).set(after, this.compare(before, after).slice(0, MAX_BREAKS));
    return pairs.get(after) ?? [];
  }

  /** Orders a pair as [producer, consumer]: the first must be a subset of the second. It is its own inverse. */
  private oriented<T>(before: T, after: T): [T, T] {
    return this.side === 'input' ? [before, after] : [after, before];
  }

  private compare(before: unknown, after: unknown): SchemaBreak[] {
    const [old, now] = [alternatives(before, this.roots[0]), alternatives(after, this.roots[1])];
    const [given, allowed] = this.oriented(old, now);
    const typesOf = (list: JsonObject[]): string => [...new Set(list.map(({ type }) => type ?? 'any'))].join(' | ');
    const found = given.flatMap((one): SchemaBreak[] => {
      const candidates = allowed.filter(({ type }) => covers(type, one.type));
      if (!candidates.length)
        return [{ path: '', what: `its type went from ${typesOf(old)} to ${typesOf(now) || 'none'}` }];
      const attempts = candidates.map((other) => [...this.compareAlternatives(one, other, candidates)]);
      const nearest = attempts.sort((a, b) => a.length - b.length)[0] ?? [];
      // What is gone from one alternative may well be in another.
      const isOneOfSeveral =
        !valuesOf(one) && (candidates.length > 1 || given.filter(({ type }) => type === one.type).length > 1);
      return nearest.map(({ path, what }) => ({
        path,
        what: isOneOfSeveral && !what.endsWith(IN_BRANCH) ? what + IN_BRANCH : what,
      }));
    });
    return [...new Map(found.map((item) => [item.path + item.what, item])).values()];
  }

  private *compareAlternatives(given: JsonObject, allowed: JsonObject, peers: JsonObject[]): Generator<SchemaBreak> {
    const [before, after] = this.oriented(given, allowed);
    const isInput = this.side === 'input';
    const changed = (key: string): SchemaBreak => ({
      path: '',
      what: `"${key}" went from ${shown(before[key])} to ${shown(after[key])}`,
    });
    if (valuesOf(allowed)) {
      const choices = new Set(peers.flatMap((peer) => valuesOf(peer) ?? []));
      const others = valuesOf(given)?.filter((value) => !choices.has(value));
      const list = oneLine((others ?? [...choices]).join(', '), 120);
      if (!others) yield { path: '', what: `it is ${isInput ? 'now' : 'no longer'} limited to ${list}` };
      else if (others.length) yield { path: '', what: `it can ${isInput ? 'no longer' : 'now'} be ${list}` };
    }
    // Zod 4 gives every integer the safe range, which no caller could pass anyway.
    const bound = (schema: JsonObject, key: string, none: number): number =>
      Math.abs(Number(schema[key])) < Number.MAX_SAFE_INTEGER ? Number(schema[key]) : none;
    for (const key of LOWER_BOUNDS) {
      const none = key.endsWith('inimum') ? -Infinity : 0;
      const least = key === 'minimum' ? bound(given, 'exclusiveMinimum', none) : none;
      if (bound(allowed, key, none) > Math.max(bound(given, key, none), least)) yield changed(key);
    }
    for (const key of UPPER_BOUNDS) {
      const most = key === 'maximum' ? bound(given, 'exclusiveMaximum', Infinity) : Infinity;
      if (bound(allowed, key, Infinity) < Math.min(bound(given, key, Infinity), most)) yield changed(key);
    }
    const step = Number(given.multipleOf ?? (given.type === 'integer' ? 1 : NaN));
    if (allowed.multipleOf && !Number.isInteger(step / Number(allowed.multipleOf))) yield changed('multipleOf');
    for (const key of OPAQUE) {
      if (allowed[key] && stringifyJson(allowed[key]) !== stringifyJson(given[key])) yield changed(key);
    }
    if (isInput && after.additionalProperties === false && before.additionalProperties !== false)
      yield changed('additionalProperties');
    yield* this.compareMembers(before, after);
  }

  private *compareMembers(before: JsonObject, after: JsonObject): Generator<SchemaBreak> {
    const inside = (step: string, old: unknown, now: unknown): SchemaBreak[] =>
      this.breaks(old ?? ANYTHING, now ?? ANYTHING).map(({ path, what }) => ({ path: step + path, what }));
    const [old, now] = [propertiesOf(before), propertiesOf(after)];
    const isRemoved = (name: string): boolean => Object.hasOwn(old, name) && !Object.hasOwn(now, name);
    for (const name of Object.keys(old)) {
      if (isRemoved(name)) yield { path: formatStep(name), what: 'it was removed' };
      else yield* inside(formatStep(name), old[name], now[name]);
    }
    const [given, allowed] = this.oriented(new Set(listOf(before.required)), new Set(listOf(after.required)));
    for (const name of [...allowed].filter((key) => !given.has(key)).map(String)) {
      const what = this.side === 'input' ? 'it is now required' : 'it may now be missing';
      if (!isRemoved(name)) yield { path: formatStep(name), what };
    }
    const tupleOf = ({ prefixItems, items }: JsonObject): unknown[] => listOf(prefixItems ?? items);
    for (const [index, item] of tupleOf(before).entries()) yield* inside(`[${index}]`, item, tupleOf(after)[index]);
    if (before.items ?? after.items) yield* inside('[*]', before.items, after.items);
    const rest = [before.additionalProperties, after.additionalProperties];
    if (rest.some(isObject) && !rest.includes(false)) yield* inside('.*', rest[0], rest[1]);
  }
}

export const schemaBreaks = (before: unknown, after: unknown, side: Side): SchemaBreak[] =>
  new Comparison(side, [before, after]).breaks(before, after);
