import { parseArguments } from '../../util/json/syntax.js';
import { isObject, roundNumbers, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { propertiesOf } from '../definitions/subschemas.js';

/** A form's first text: the server's defaults and nothing else, so that a required field cannot be accepted unseen. */
export function defaultsText(schema: JsonObject): string {
  const entries = Object.entries(propertiesOf(schema));
  return stringifyJson(
    Object.fromEntries(entries.map(([key, field]) => [key, isObject(field) ? field.default : undefined])),
  );
}

/** A form's text as an answer. The SDK takes plain numbers only, and rounding one would change the answer. */
export function contentOf(text: string): JsonObject {
  const content = parseArguments(text);
  if (stringifyJson(roundNumbers(content)) === stringifyJson(content)) return content;
  throw new Error('Not sent. A number has more digits than an answer can carry.');
}
