import { getLocation, visit } from 'jsonc-parser';
import { stringifyJson } from '../../../util/json/json.js';
import { schemaAt, shapeOf, type Variant } from './variants.js';
import { type PathStep, pointerTo } from '../../../util/json/path.js';
import { propertiesOf, requiredOf } from '../../definitions/subschemas.js';

export interface Suggestions {
  /** The text that a suggestion replaces. */
  from: number;
  to: number;
  options: { label: string; insert: string; detail?: string; info?: string }[];
}

const MAX_VARIANTS = 1000;

/** Where each JSON pointer is in a text, even an unfinished one: a plain value, else its key or opening bracket. */
export function rangesByPointer(text: string): Map<string, [from: number, to: number]> {
  const ranges = new Map<string, [number, number]>();
  const note = (path: PathStep[], from: number, length: number): void =>
    void ranges.set(pointerTo(path), [from, from + length]);
  const onBegin = (from: number, length: number, _line: number, _column: number, path: () => PathStep[]): void => {
    if (!ranges.has(pointerTo(path()))) note(path(), from, length);
  };
  visit(text, {
    onObjectBegin: onBegin,
    onArrayBegin: onBegin,
    onObjectProperty: (key, from, length, _line, _column, path) => note([...path(), key], from, length),
    onLiteralValue: (_value, from, length, _line, _column, path) => note(path(), from, length),
  });
  return ranges;
}

/** Every branch counts, since unfinished text may not yet say which one it means. */
function variantsAt(root: unknown, path: PathStep[]): Variant[] {
  let { variants } = shapeOf(root, root);
  for (const key of path) {
    const schemas = new Set(variants.map(({ schema }) => schemaAt(schema, key)));
    variants = [...schemas].flatMap((schema) => shapeOf(schema, root).variants).slice(0, MAX_VARIANTS);
  }
  return variants;
}

/** The keys or the fixed values that the schema allows at `caret`. */
export function suggestionsAt(text: string, caret: number, root: unknown): Suggestions {
  const { path, isAtPropertyKey, previousNode: node } = getLocation(text, caret);
  const end = node ? node.offset + node.length : 0;
  const isInToken = node && node.offset < caret && caret <= end;
  const from = isInToken
    ? node.offset
    : caret - (/\w*$/.exec(text.slice(Math.max(0, caret - 80), caret))?.[0].length ?? 0);
  // A string with no closing quote runs to the end of its line, which is not ours to replace.
  const to = isInToken && (text[from] !== '"' || text[end - 1] === '"') ? end : caret;
  const options = new Map<string, Suggestions['options'][number]>();
  if (isAtPropertyKey) {
    const parent = path.slice(0, -1);
    const present = rangesByPointer(text);
    const colon = /^\s*:/.test(text.slice(to)) ? '' : ': ';
    for (const { schema } of variantsAt(root, parent)) {
      for (const [key, property] of Object.entries(propertiesOf(schema))) {
        if (present.has(pointerTo([...parent, key]))) continue;
        const label = stringifyJson(key);
        const { description } = shapeOf(property, root).schema;
        const detail = requiredOf(schema).includes(key) ? 'required' : undefined;
        options.set(label, {
          label,
          insert: label + colon,
          detail,
          info: typeof description === 'string' ? description : undefined,
        });
      }
    }
  } else {
    for (const { kind, value } of variantsAt(root, path)) {
      const label = stringifyJson(value);
      if (kind === 'const') options.set(label, { label, insert: label });
    }
  }
  return { from, to, options: [...options.values()] };
}
