import { isObject, stringifyJson } from '../../../util/json/json.js';
import type { Expectation } from '../types.js';

const FIRST_NAMES = 'any|uuid|time';
const LATER_NAMES = String.raw`inline|number|data|id:[\w-]+|now(?:[+-]\d+[smhd])?`;

/** With "=" after the bracket it is that very text, less one "=". */
export const PLACEHOLDER_PATTERN = `<(=*)(${FIRST_NAMES}|${LATER_NAMES})>`;
const PLACEHOLDER = new RegExp(PLACEHOLDER_PATTERN, 'g');
const LATER = new RegExp(`<(=*)(${LATER_NAMES})>`, 'g');

export const ANY = '<any>';
/** Any text without a line break. */
export const INLINE = '<inline>';
/** Among paths, it names the text output. */
export const TEXT = 'text';

/** The text, written so that nothing in it is read as a placeholder. */
export const escapePlaceholders = (text: string): string => text.replace(PLACEHOLDER, '<=$1$2>');

/** A template's literal parts, unescaped, at even places, and the names of its placeholders at odd ones. */
export function splitPlaceholders(template: string): string[] {
  const parts: string[] = [];
  let [literal, position] = ['', 0];
  for (const { 0: found, 1: escapes, 2: name = '', index } of template.matchAll(PLACEHOLDER)) {
    literal += template.slice(position, index);
    position = index + found.length;
    if (!escapes) parts.push(literal, name);
    literal = escapes ? `${literal}<${found.slice(2)}` : '';
  }
  return [...parts, literal + template.slice(position)];
}

export const hasPlaceholder = (template: string): boolean => splitPlaceholders(template).length > 1;

export const needsVersion2 = (text: string): boolean => text.search(LATER) >= 0;

export function idNamesIn({ like, at, text }: Expectation = {}): string[] {
  const names = splitPlaceholders(stringifyJson([like, at, text])).filter(
    (name, index) => index % 2 && name.startsWith('id:'),
  );
  return [...new Set(names.map((name) => name.slice('id:'.length)))];
}

/** A template of version 1, written so that it means the same in version 2. Its keys held no placeholders. */
export function upgradeTemplate<T>(template: T): T {
  if (typeof template === 'string') return template.replace(LATER, '<=$1$2>') as T;
  if (Array.isArray(template)) return template.map(upgradeTemplate) as T;
  if (!isObject(template)) return template;
  return Object.fromEntries(
    Object.entries(template).map(([key, item]) => [escapePlaceholders(key), upgradeTemplate(item)]),
  ) as T;
}

export function upgradeExpectation({ like, at, ...others }: Expectation): Expectation {
  const paths =
    at && Object.fromEntries(Object.entries(at).map(([path, template]) => [path, upgradeTemplate(template)]));
  return { ...others, ...(like !== undefined && { like: upgradeTemplate(like) }), ...(paths && { at: paths }) };
}
