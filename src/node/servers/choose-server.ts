import { messageOf } from '../../util/errors.js';
import { whatThereIs } from '../../util/nearest.js';
import { standInNote } from '../../model/servers/stand-in.js';
import type { Tool } from '../../model/types.js';
import type { ServerConfig } from './server-config.js';

export const NO_SERVER =
  "No server was named, and the project's MCP configs have none. Name one at the end of the command line, as in: -- node server.js";

/** What was asked for does not exist, or could be several things. No server is at fault. */
export class ChoiceError extends Error {
  override name = 'ChoiceError';
}

interface Candidate {
  name: string;
  tools: Tool[];
}

export interface Wanted {
  name?: string;
  /** The name comes from a record or a test, so the server may have been renamed since. */
  mayBeOutdated?: boolean;
  /** The tools that will be called. */
  toolNames: string[];
}

const quoted = (names: (string | undefined)[]): string => names.map((name) => `"${name}"`).join(', ');
const namesOf = ({ tools }: Candidate): string[] => tools.map(({ name }) => name);

const noSuchServer = (name: string, names: (string | undefined)[]): ChoiceError =>
  new ChoiceError(`There is no server "${name}". The servers are: ${quoted(names)}.`);

/** Opens every server at once. It fails only if none can be used. */
export async function openAll<S>(
  configs: ServerConfig[],
  open: (config: ServerConfig) => Promise<S>,
): Promise<{ servers: S[]; faults: string[] }> {
  if (!configs.length) throw new ChoiceError(NO_SERVER);
  const sound = configs.filter(({ fault }) => !fault);
  // A faulty entry was reported when it was read, and matters here only if there is no other.
  const attempts = await Promise.allSettled((sound.length ? sound : configs).map(open));
  const servers = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
  const faults = attempts.flatMap((attempt) => (attempt.status === 'rejected' ? [messageOf(attempt.reason)] : []));
  if (!servers.length) throw new Error(faults.join('\n'));
  return { servers, faults };
}

/** The server of that name, else the only one that has the tools. `note` says when it is not the one that was named. */
export async function chooseServer<S extends Candidate>(
  configs: ServerConfig[],
  { name, mayBeOutdated, toolNames }: Wanted,
  open: (config: ServerConfig) => Promise<S>,
): Promise<{ server: S; note?: string }> {
  const named = configs.find((config) => name && config.name === name);
  if (named) return { server: await open(named) };
  const known = configs.map((config) => config.name);
  // A server without a name of ours says its own once it runs.
  if (name && !mayBeOutdated && known.length && !known.includes(undefined)) throw noSuchServer(name, known);
  const { servers, faults } = await openAll(configs, open);
  const names = servers.map((server) => server.name);
  const match = servers.find((server) => (name ? server.name === name : servers.length + faults.length === 1));
  if (match) return { server: match };
  if (name && !mayBeOutdated) throw noSuchServer(name, names);

  const unknown = name ? `There is no server "${name}". ` : '';
  const tools = quoted([...new Set(toolNames)]);
  const [server, ...others] = servers.filter((one) => toolNames.every((tool) => namesOf(one).includes(tool)));
  if (server && others.length) {
    const having = quoted([server, ...others].map((one) => one.name));
    throw new ChoiceError(`${unknown}Several servers have ${tools}: ${having}. Name the "server" to use.`);
  }
  if (server) {
    const choice = name ? standInNote(name, server.name) : `Used "${server.name}".`;
    return { server, note: name || faults.length ? [choice, ...faults].join(' ') : undefined };
  }
  const all = servers.flatMap(namesOf);
  const missing = toolNames.find((tool) => !all.includes(tool));
  const message = `${unknown}No server of ${quoted(names)} has ${missing === undefined ? `all of ${tools}.` : `"${missing}".${whatThereIs(missing, all, 'tools')}`}`;
  // The tool may belong to a server that did not start.
  throw faults.length ? new Error([...faults, message].join('\n')) : new ChoiceError(message);
}

/** A faulty server may list one name twice. A guard must see the more dangerous entry. */
export function requireTool(server: Candidate, toolName: string): Tool {
  const listed = server.tools.filter(({ name }) => name === toolName);
  const tool = listed.find(({ annotations }) => annotations?.destructiveHint === true) ?? listed[0];
  if (tool) return tool;
  throw new ChoiceError(
    `"${server.name}" has no tool "${toolName}".${whatThereIs(toolName, namesOf(server), 'tools')}`,
  );
}
