import { isObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import type { Redact } from '../../model/servers/redact.js';
import { cutDeepValues } from './limits.js';

function redactStrings(value: unknown, redact: Redact): unknown {
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map((item) => redactStrings(item, redact));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redactStrings(item, redact)]));
}

/**
 * Hides secrets where servers quote them: in errors, log messages and text that is no message at all.
 * A successful result is evidence and stays as it is, since a setting such as "production" is also a word.
 */
export function redactMessage(text: string, redact: Redact): string {
  if (redact(text) === text) return text;
  const message = jsonInText(text);
  if (!isObject(message) || !('jsonrpc' in message || 'id' in message)) return redact(text);
  const { result, error, method } = message;
  const key = error ? 'error' : method === 'notifications/message' ? 'params' : 'result';
  if (key === 'result' && !(isObject(result) && result.isError)) return 'jsonrpc' in message ? text : redact(text);
  cutDeepValues(message);
  return stringifyJson({ ...message, [key]: redactStrings(message[key], redact) });
}
