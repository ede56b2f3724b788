import { parseJson, stringifyJson } from '../../util/json/json.js';
import type { Body, Call } from '../types.js';
import { errorOf } from './outcome.js';
import { outputOf, outputText, structuredText } from './content.js';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

/** Folds case and white space. Spaces around JSON punctuation are dropped, since views indent JSON. */
const normalize = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\s\s+|[^\S ]/g, ' ')
    .replace(/ (?=[[\]{}:,])|(?<=[[\]{}:,]) /g, '');

/** A query, normalized as `searchableText` is. */
export const searchTerm = (typed: string): string => normalize(typed).trim();

/**
 * The text that an open row shows, without the protocol's own keys. Text with JSON escapes is included both escaped and
 * decoded.
 */
export function searchableText({ toolName }: Call, body: Body | undefined, comment = ''): string {
  const result = body?.result === undefined ? undefined : parseJson(body.result);
  const output = { ...outputOf(result), resultText: body?.result };
  const error = errorOf(body);
  const texts = [
    toolName,
    comment,
    body?.input,
    // A reply that is no tool result is shown raw.
    outputText(output) || (body?.result?.includes('"content"') ? '' : body?.result),
    output.output.length ? structuredText(output) : '',
    error?.code?.toString(),
    error?.message,
    error?.data === undefined ? '' : (error.dataText ?? stringifyJson(error.data)),
    body?.logs,
    body?.warning,
  ];
  const readings = (text: string): string[] =>
    text.includes('\\') ? [text, text.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string)] : [text];
  // No term holds a line break, so none matches across two texts.
  return texts
    .flatMap((text) => (text ? readings(text) : []))
    .map(normalize)
    .join('\n');
}
