import { isObject } from '../../util/json/json.js';
import type { Tool } from '../types.js';

/** What is wrong with a tool's definition. None of it prevents a call. */
export function toolFaults(tool: Tool, siblings: Tool[] = []): string[] {
  const faults: string[] = [];
  const { inputSchema } = tool;
  if (siblings.filter(({ name }) => name === tool.name).length > 1) {
    faults.push('The server lists more than one tool with this name. A call names only the tool, so the server picks.');
  }
  if (!isObject(inputSchema)) return [...faults, 'The server gives no inputSchema object for this tool.'];
  if (inputSchema.type !== 'object') faults.push('The server’s inputSchema must have "type": "object".');
  const { properties = {} } = inputSchema;
  if (!isObject(properties)) return [...faults, 'The "properties" of the server’s inputSchema must be an object.'];
  for (const [name, schema] of Object.entries(properties)) {
    if (!isObject(schema)) faults.push(`The server’s schema for "${name}" is not an object. Many clients reject that.`);
  }
  return faults;
}
