import { isObject, jsonInText } from '../../util/json/json.js';
import type { Redact } from '../../model/servers/redact.js';

/** An error, a log message, or no message at all. */
function isDiagnostic(message: unknown): boolean {
  if (!isObject(message) || !('jsonrpc' in message || ('id' in message && 'result' in message))) return true;
  const { result, error, method } = message;
  return Boolean(error || method === 'notifications/message' || (isObject(result) && result.isError));
}

/** Hides secrets in what a server sent, and leaves every other character as it came. */
export function redactMessage(text: string, redact: Redact): string {
  const hidden = redact(text);
  return hidden === text || [jsonInText(text)].flat().some(isDiagnostic) ? hidden : redact(text, 'result');
}
