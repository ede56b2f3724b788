import { oneLine } from '../../util/format.js';
import { isObject, jsonInText, parseJson, stringifyJson } from '../../util/json/json.js';
import type { PathStep } from '../../util/json/path.js';
import { type Output, outputText } from './content.js';

export const NO_DATA = 'The result has no data: it has no structuredContent, and its text is not JSON.';

/** A result's data: its `structuredContent`, else its text parsed as JSON. Undefined when it has neither. */
export function dataOf({ output, structuredContent }: Output): unknown {
  if (structuredContent !== undefined && structuredContent !== null) return structuredContent;
  try {
    return parseJson(outputText({ output }));
  } catch {
    return undefined; // Ordinary text.
  }
}

/** The object or array that a string holds as JSON. Any other value stays as it is. */
export function unfolded(value: unknown): unknown {
  return (typeof value === 'string' && jsonInText(value)) || value;
}

/** Python sends a tool's text as `{ "result": text }`. This gives that with the JSON that the text holds. */
export const unwrapped = (data: unknown): unknown =>
  isObject(data) && String(Object.keys(data)) === 'result' ? { result: unfolded(data.result) } : data;

/** The data with every string unfolded that holds JSON. */
export function deeplyUnfolded(data: unknown): unknown {
  const value = unfolded(data);
  if (Array.isArray(value)) return value.map(deeplyUnfolded);
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, deeplyUnfolded(item)]))
    : value;
}

/** Own keys only, so that "constructor" and "__proto__" lead nowhere. */
export function childOf(value: unknown, step: PathStep): unknown {
  const has = (isObject(value) || Array.isArray(value)) && Object.hasOwn(value, step);
  return has ? (value as Record<PathStep, unknown>)[step] : undefined;
}

export const valueAt = (data: unknown, steps: readonly PathStep[]): unknown => steps.reduce(childOf, data);

/** Describes a value, for a message about a key that it lacks. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return `its length is ${value.length}`;
  if (isObject(value)) return `its keys are: ${oneLine(Object.keys(value).join(', '), 200) || 'none'}`;
  return `it is ${oneLine(stringifyJson(value), 60)}`;
}
