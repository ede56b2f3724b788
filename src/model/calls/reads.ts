// Reading a resource and getting a prompt, in the shape of tool calls, so that one runner and one judge serve all three.
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { Outcome, Tool } from '../types.js';
import { failed, outcomeOfReply, type Reply } from './outcome.js';

/** Their input is the request's params. They are known by identity, since a server's tool may have any name. */
export const READ_RESOURCE: Tool = { name: 'resources/read', annotations: { readOnlyHint: true } };
export const GET_PROMPT: Tool = { name: 'prompts/get', annotations: { readOnlyHint: true } };

/** The one that a definition is, or that a call with these hints was made with. */
export const readOf = ({ annotations }: Pick<Tool, 'annotations'>): Tool | undefined =>
  [READ_RESOURCE, GET_PROMPT].find((read) => read.annotations === annotations);

export const isRead = (tool: Pick<Tool, 'annotations'>): boolean => readOf(tool) !== undefined;

const asText = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value));

/** A URI and a prompt's arguments are strings, whatever an earlier step put there. */
export function paramsOfRead(read: Tool, { uri, name, arguments: given }: JsonObject): JsonObject {
  if (read === READ_RESOURCE) return { uri: asText(uri) };
  const entries = Object.entries(isObject(given) ? given : {});
  return { name, arguments: Object.fromEntries(entries.map(([key, value]) => [key, asText(value)])) };
}

/** A resource's contents and a prompt's messages become `content`. The messages, with their roles, are its data too. */
export function outcomeOfRead(read: Tool, { result, error }: Reply): Outcome {
  const outcome = outcomeOfReply({ result, error });
  if (outcome.status !== 'completed' || !isObject(result)) return outcome;
  const key = read === READ_RESOURCE ? 'contents' : 'messages';
  const { [key]: items, ...rest } = result;
  if (!Array.isArray(items) || !items.every(isObject))
    return failed('invalid-output', `The server's result for ${read.name} has no "${key}" array of objects.`, result);
  const shaped =
    read === READ_RESOURCE
      ? { content: items.map((resource) => ({ type: 'resource', resource })) }
      : { content: items.map(({ content }) => content), structuredContent: { messages: items } };
  return { status: 'completed', result: { ...rest, ...shaped }, sentResult: result };
}
