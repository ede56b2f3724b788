import { parseJson, stringifyJson } from '../../util/json/json.js';
import type { Body, Call } from '../types.js';
import { errorOf } from './outcome.js';
import { outputOf, outputText, structuredText } from './content.js';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

/** Views indent JSON, so the spaces around its punctuation tell nothing. */
const evenOut = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\s\s+|[^\S ]/g, ' ')
    .replace(/ (?=[[\]{}:,])|(?<=[[\]{}:,]) /g, '');

/** What was typed, in the form that `searchableText` holds it. */
export const searchTerm = (typed: string): string => evenOut(typed).trim();

/**
 * All the text that a call's row shows when it is open, and none of the protocol's words around it. Text with JSON
 * escapes is there twice: as it is spelled, and as it reads.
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
    .map(evenOut)
    .join('\n');
}
