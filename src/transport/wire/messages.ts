import { isObject, jsonInText, type JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';

/** The value if it is an object, else an empty one. */
export const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** A batch's messages, or the one message. */
export const messagesOf = (parsed: unknown): JsonObject[] => [parsed].flat().filter(isObject);

export const isReply = (message: JsonObject): boolean =>
  !('method' in message) && ('id' in message || 'error' in message);

/** It may be about a request that the server could not read, or about a notification. */
export const isErrorWithoutId = (message: unknown): boolean =>
  isObject(message) && isReply(message) && (message.id ?? null) === null && Boolean(message.error);

/** Some servers send a numeric id back as a string, and both SDKs read that as a number. */
export function idKey(id: unknown): string {
  const text = String(id);
  return text.trim() && Number.isSafeInteger(Number(text)) ? String(Number(text)) : text;
}

/** The texts of a batch's messages, or the one text. */
export function splitBatch(text: string): string[] {
  const batch = /^\s*\[/.test(text) && (jsonInText(text) as unknown[] | undefined);
  const isBatch = batch && batch.some((item) => isObject(item) && 'jsonrpc' in item);
  return isBatch ? new JsonText(text).items().map((item) => item.text) : [text];
}
