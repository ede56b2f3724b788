import { oneLine } from '../../util/format.js';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import type { Outcome } from '../types.js';

// What the clients of both official SDKs demand of a tool's result. Their own errors list every type of block that a
// bad one is not, and a page that only observes calls loads no SDK. A test holds these rules against both.

/** Gives the fault of a value at a path, if it has one. */
type Rule = (value: unknown, path: string) => string | undefined;

const must =
  (expected: string, test: (value: unknown) => boolean): Rule =>
  (value, path) => {
    if (test(value)) return undefined;
    return `${path} must be ${expected}, but it is ${value === undefined ? 'missing' : oneLine(stringifyJson(value), 60)}`;
  };

const optional =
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

const anObject = must('an object', isObject);
const aString = must('a string', (value) => typeof value === 'string');
const oneOf = (...choices: unknown[]): Rule =>
  must(choices.map((one) => stringifyJson(one)).join(' or '), (value) => choices.includes(value));

const shape =
  (rules: Record<string, Rule>): Rule =>
  (value, path) =>
    anObject(value, path) ??
    firstFault(Object.entries(rules), ([key, rule]) => rule((value as JsonObject)[key], path ? `${path}.${key}` : key));

const listOf =
  (rule: Rule): Rule =>
  (value, path) =>
    must('an array', Array.isArray)(value, path) ??
    firstFault((value as unknown[]).entries(), ([index, item]) => rule(item, `${path}[${index}]`));

const base64 = must('base64', (value) => {
  try {
    return typeof value === 'string' && typeof atob(value) === 'string';
  } catch {
    return false;
  }
});

const ZONED_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;
const annotations = shape({
  audience: optional(listOf(oneOf('user', 'assistant'))),
  priority: optional(must('from 0 to 1', (value) => typeof value === 'number' && value >= 0 && value <= 1)),
  lastModified: optional(
    must('an ISO time with a zone', (value) => typeof value === 'string' && ZONED_TIME.test(value)),
  ),
});

const [text, _meta] = [optional(aString), optional(anObject)];
const media = shape({ data: base64, mimeType: aString });
const resource: Rule = (value, path) => {
  const isBlob = isObject(value) && typeof value.text !== 'string' && value.blob !== undefined;
  return shape({ uri: aString, mimeType: text, _meta, ...(isBlob ? { blob: base64 } : { text: aString }) })(
    value,
    path,
  );
};

const BLOCKS: Record<string, Rule> = {
  text: shape({ text: aString }),
  image: media,
  audio: media,
  resource: shape({ resource }),
  resource_link: shape({
    uri: aString,
    name: aString,
    title: text,
    description: text,
    mimeType: text,
    size: optional(must('a number', (value) => typeof value === 'number')),
    icons: optional(listOf(shape({ src: aString, mimeType: text, sizes: optional(listOf(aString)) }))),
  }),
};

const anyBlock = shape({ type: oneOf(...Object.keys(BLOCKS)), annotations: optional(annotations), _meta });
const content = listOf(
  (value, path) => anyBlock(value, path) ?? BLOCKS[(value as { type: string }).type]?.(value, path),
);
const isError = optional(oneOf(true, false));

const OLDER = shape({ content: optional(content), structuredContent: optional(anObject), isError, _meta });
const MODERN = shape({ resultType: oneOf('complete'), content, isError, _meta });

/** Fails a call whose result the SDKs' clients would reject. The result is kept. `isModern` means 2026-07-28. */
export function checkResult(outcome: Outcome, isModern: boolean): Outcome {
  if (outcome.status !== 'completed' && outcome.failure !== 'tool-error') return outcome;
  const fault = (isModern ? MODERN : OLDER)(outcome.result, '');
  if (!fault) return outcome;
  const message = `MCP clients reject the server's result: ${fault}.`;
  return { ...outcome, status: 'failed', failure: 'invalid-output', error: { message } };
}
