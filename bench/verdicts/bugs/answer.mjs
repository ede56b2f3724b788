// Reads a JSON-RPC answer as a flat list of values, and of the tokens in them.
import { parseTree } from 'jsonc-parser';
import { INTO, sortedItems, sourceOf } from './apply.mjs';

export const keyOf = (path, index) => JSON.stringify([...path, index]);

function holdsJson(text) {
  const errors = [];
  return /^\s*[[{]/.test(text) && Boolean(parseTree(text, errors)) && !errors.length;
}

/** Every value, parents first. The lists at the paths in `shuffled` are read in sorted order. */
export function* valuesIn(json, shuffled = new Set(), node = parseTree(json), path = []) {
  const value = { path, type: node.type, source: sourceOf(json, node) };
  if (node.type === 'object') {
    yield value;
    for (const { children } of node.children) {
      const [{ value: key }, child] = children;
      if (path.length || key !== 'id') yield* valuesIn(json, shuffled, child, [...path, key]);
    }
  } else if (node.type === 'array') {
    const isShuffled = shuffled.has(keyOf(path));
    const items = (isShuffled ? sortedItems(json, node) : node.children).map((child, index) => ({
      child,
      step: isShuffled ? `#${index}` : index,
      source: sourceOf(json, child),
    }));
    yield { ...value, items };
    for (const { child, step } of items) yield* valuesIn(json, shuffled, child, [...path, step]);
  } else if (node.type === 'string' && holdsJson(node.value)) {
    yield value;
    yield* valuesIn(node.value, shuffled, undefined, [...path, INTO]);
  } else yield node.type === 'string' ? { ...value, text: node.value } : value;
}

function unitMs(name) {
  if (/^ ?ms\b|(Ms|_ms)$/.test(name)) return 1;
  return /^ ?s(econds?)?\b|[sS]econds$/.test(name) ? 1000 : undefined;
}

/** Every token, in order. A number that has a time unit has `unitMs`. */
export const tokensIn = (values, tokenize) =>
  values.flatMap(({ path, type, source, text }) => {
    const key = keyOf(path);
    if (type === 'number') return { key, path, form: type, text: source, unitMs: unitMs(`.${path.at(-1)}`) };
    if (type === 'boolean') return { key, path, form: type, text: source };
    const opening = { key, path, form: 'other', text: type };
    const inside = tokenize(text ?? '').map((token, index) => {
      const end = token.start + token.text.length;
      const unit = token.form === 'number' ? unitMs(`${text.slice(end, end + 9)}.`) : undefined;
      return { ...token, key: keyOf(path, index), path, index, unitMs: unit };
    });
    return [opening, ...inside];
  });
