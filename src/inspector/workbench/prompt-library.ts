import { outputText } from '../../model/calls/content.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { ArgumentField } from './argument-draft.js';
import type { Server } from '../servers/server.js';

const KEPT_PER_PROMPT = 20;

export interface PromptPreview {
  messages: unknown[];
  /** Every message's text, without roles. Binary content is described. */
  text: string;
  fromCache: boolean;
}

export function promptFields({ arguments: given }: JsonObject): ArgumentField[] {
  return (Array.isArray(given) ? given : []).filter(isObject).flatMap(({ name, description, required }) => {
    if (typeof name !== 'string') return [];
    return { name, description: typeof description === 'string' ? description : '', required: required === true };
  });
}

/** A message's content blocks. The protocol has one, but some servers send a list. */
const blocksOf = (message: unknown): unknown[] => [isObject(message) ? message.content : message].flat();

// Keyed by the listed definition, so whatever replaces the list also drops its previews.
const cache = new WeakMap<JsonObject, Map<string, { askedAt: number; messages: Promise<unknown[]> }>>();

async function getMessages(server: Server, params: JsonObject): Promise<unknown[]> {
  const { messages } = await (await server.ready()).connection.request('prompts/get', params);
  if (Array.isArray(messages)) return messages as unknown[];
  throw new ConnectionError('invalid-response', 'The server\'s reply to prompts/get has no "messages" array.');
}

/** A prompt filled with `values`, from the cache if it was asked for within `ttlMs`. A failure is not cached. */
export async function previewPrompt(
  server: Server,
  prompt: JsonObject,
  values: Record<string, string>,
  ttlMs: number,
): Promise<PromptPreview> {
  const previews = cache.get(prompt) ?? new Map<string, { askedAt: number; messages: Promise<unknown[]> }>();
  cache.set(prompt, previews);
  const key = JSON.stringify(values);
  const known = previews.get(key);
  const entry =
    known && Date.now() - known.askedAt < ttlMs
      ? known
      : { askedAt: Date.now(), messages: getMessages(server, { name: prompt.name, arguments: values }) };
  previews.set(key, entry);
  for (const old of [...previews.keys()].slice(0, -KEPT_PER_PROMPT)) previews.delete(old);
  try {
    const messages = await entry.messages;
    const text = messages.map((message) => outputText({ output: blocksOf(message) })).join('\n\n');
    return { messages, text, fromCache: entry === known };
  } catch (error) {
    previews.delete(key);
    throw error;
  }
}
