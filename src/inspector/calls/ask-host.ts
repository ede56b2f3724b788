import { type JsonObject, parseJson, stringifyJson } from '../../util/json/json.js';
import type { Core } from '../core.js';

/** Whether the host's `beforeCall` lets a call go. It gets a copy of the input, so it cannot change what is sent. */
export async function hostAllows({ options }: Core, server: string, tool: string, input: JsonObject): Promise<boolean> {
  return (await options.beforeCall?.({ server, tool, input: parseJson(stringifyJson(input)) as JsonObject })) !== false;
}

/** Rejects unless the call may go. */
export async function askHost(core: Core, server: string, tool: string, input: JsonObject): Promise<void> {
  if (!(await hostAllows(core, server, tool, input)))
    throw new Error(`This page does not allow the call of ${tool}, so nothing was sent.`);
}
