import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';

/** Gives the fault of a value at a path, if it has one. */
export type Rule = (value: unknown, path: string) => string | undefined;

export const must =
  (expected: string, test: (value: unknown) => boolean): Rule =>
  (value, path) => {
    if (test(value)) return undefined;
    return `${path} must be ${expected}, but it is ${value === undefined ? 'missing' : oneLine(stringifyJson(value), 60)}`;
  };

export const optional =
  (rule: Rule): Rule =>
  (value, path) =>
    value === undefined ? undefined : rule(value, path);

function firstFault<T>(items: Iterable<T>, check: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const fault = check(item);
    if (fault) return fault;
  }
  return undefined;
}

export const anObject = must('an object', isObject);
export const aString = must('a string', (value) => typeof value === 'string');
export const oneOf = (...choices: unknown[]): Rule =>
  must(choices.map((one) => stringifyJson(one)).join(' or '), (value) => choices.includes(value));

export const shape =
  (rules: Record<string, Rule>): Rule =>
  (value, path) =>
    anObject(value, path) ??
    firstFault(Object.entries(rules), ([key, rule]) => rule((value as JsonObject)[key], path ? `${path}.${key}` : key));

export const listOf =
  (rule: Rule): Rule =>
  (value, path) =>
    must('an array', Array.isArray)(value, path) ??
    firstFault((value as unknown[]).entries(), ([index, item]) => rule(item, `${path}[${index}]`));

export const someIcons = listOf(
  shape({
    src: aString,
    mimeType: optional(aString),
    sizes: optional(listOf(aString)),
    theme: optional(oneOf('light', 'dark')),
  }),
);
