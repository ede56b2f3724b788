import { isObject } from '../../util/json/json.js';
import { anObject, aString, listOf, must, oneOf, optional, type Rule, shape, someIcons } from '../schema/rules.js';
import type { Outcome } from '../types.js';

// What the clients of both official SDKs demand of a tool's result. Their own errors list every type of block that a
// bad one is not, and a page that only observes calls loads no SDK. A test holds these rules against both.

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
    icons: optional(someIcons),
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
