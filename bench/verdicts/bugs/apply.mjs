// Puts a bug into a JSON-RPC answer. It edits the text in place, so that nothing else is spelled differently.
//
// A bug is `{ kind, places: [{ path, index?, from? }] }`. A path's steps are keys, indexes, `INTO` for the JSON inside a
// string, and `#n` for the nth item in sorted order, which finds one item in a list whose order varies.
import { parseTree } from 'jsonc-parser';
import { idParts, instant } from './tokens.mjs';

export const INTO = '(json)';
const DAY_MS = 86_400_000;

export const sourceOf = (json, { offset, length }) => json.slice(offset, offset + length);
const splice = (text, start, length, middle) => text.slice(0, start) + middle + text.slice(start + length);
const replaceNode = (json, node, source) => splice(json, node.offset, node.length, source);

export const sortedItems = (json, list) =>
  list.children.toSorted((a, b) => sourceOf(json, a).localeCompare(sourceOf(json, b), 'en'));

function childOf(json, node, step) {
  if (node?.type === 'object') return node.children.find(({ children: [key] }) => key.value === step)?.children[1];
  if (node?.type !== 'array') return undefined;
  return typeof step === 'number' ? node.children[step] : sortedItems(json, node)[Number(step.slice(1))];
}

/** Replaces the source of the node at `path` with what `edit` gives. Gives undefined if there is no such place. */
function editAt(json, path, edit) {
  let node = parseTree(json);
  for (const [depth, step] of path.entries()) {
    if (step !== INTO) node = childOf(json, node, step);
    else {
      const inner = node?.type === 'string' && editAt(node.value, path.slice(depth + 1), edit);
      return inner ? replaceNode(json, node, JSON.stringify(inner)) : undefined;
    }
  }
  const source = node && edit(node, json);
  return source && replaceNode(json, node, source);
}

function nextNumber(number) {
  const [whole, fraction] = number.split('.');
  if (fraction) return `${whole}.${(Number(fraction[0]) + 1) % 10}${fraction.slice(1)}`;
  return String(BigInt(whole) + 1n).padStart(whole.length, '0');
}

function otherTime(time) {
  if (!/^\d{4}-/.test(time)) return time.replace(/20\d\d/, (year) => year - 1);
  return new Date(instant(time) + DAY_MS).toISOString().slice(0, 10) + time.slice(10);
}

function otherId(id) {
  const [prefix = '', digits] = idParts(id);
  return `${prefix}${digits[0] === 'a' ? 'b' : 'a'}${digits.slice(1)}`;
}

const inString = (edit) => (node, place, context) => {
  const text = node.type === 'string' ? edit(node.value, place, context) : undefined;
  return text === undefined ? undefined : JSON.stringify(text);
};

const inToken = (form, change) =>
  inString((text, place, context) => {
    const token = context.tokenize(text)[place.index];
    const changed = token && (!form || token.form === form) && change(token.text, place, context);
    return changed ? splice(text, token.start, token.text.length, changed) : undefined;
  });

/** A place with no index is a whole JSON value. */
const tokenOrValue = (ofToken, ofValue) => (node, place, context) =>
  place.index === undefined ? ofValue(node, sourceOf(context.json, node)) : ofToken(node, place, context);

const drop = (list, index) => list.toSpliced(index, 1);
const add = (list, index) => list.toSpliced(index, 0, list[index]);
function swap(list, index) {
  const next = list.findIndex((entry, at) => at > index && entry.trim());
  return next < 0 ? list : list.with(index, list[next]).with(next, list[index]);
}

const inLines = (change) =>
  inString((text, { index }) => {
    const lines = text.split('\n');
    return index < lines.length ? change(lines, index).join('\n') : undefined;
  });

const inItems =
  (change) =>
  (list, { index }, { json }) => {
    const item = list.type === 'array' && childOf(json, list, index);
    if (!item) return undefined;
    const { children } = list;
    const end = ({ offset, length }) => offset + length;
    const sources = children.map((child) => sourceOf(json, child));
    const changed = change(sources, children.indexOf(item));
    if (!changed.length) return '[]';
    const head = json.slice(list.offset, children[0].offset);
    const comma = children[1] ? json.slice(end(children[0]), children[1].offset) : `,${head.slice(1)}`;
    return head + changed.join(comma) + json.slice(end(children.at(-1)), end(list));
  };

function idAt({ path, index }, { answer, tokenize }) {
  let token;
  editAt(answer, path, (node) => void (token = tokenize(String(node.value))[index]));
  return token?.form === 'id' ? token.text : undefined;
}

const EDITS = {
  'changed number': tokenOrValue(inToken('number', nextNumber), ({ type }, source) =>
    type === 'number' ? nextNumber(source) : undefined,
  ),
  'changed word': tokenOrValue(
    inToken('word', (word) => (word === 'amber' ? 'coral' : 'amber')),
    ({ type, value }) => (type === 'boolean' ? String(!value) : undefined),
  ),
  'changed time': inToken('time', otherTime),
  'new id': inToken('id', otherId),
  'id from elsewhere': inToken('id', (_, { from }, context) => idAt(from, context)),
  null: tokenOrValue(
    inToken(undefined, () => 'null'),
    () => 'null',
  ),
  'dropped item': inItems(drop),
  'added item': inItems(add),
  'swapped items': inItems(swap),
  'dropped line': inLines(drop),
  'added line': inLines(add),
  'swapped lines': inLines(swap),
  'broken text': inString((text, { index }, { tokenize }) => {
    const tokens = tokenize(text);
    return ['[object Object]', '', text.slice(0, tokens[tokens.length >> 1]?.start)][index];
  }),
};

/** The answer with the bug in it, or undefined if the answer lacks one of its places. */
export const applyBug = (answer, { kind, places }, tokenize) =>
  places.reduce(
    (text, place) =>
      text && editAt(text, place.path, (node, json) => EDITS[kind](node, place, { json, answer, tokenize })),
    answer,
  );
