import { messageOf } from '../../util/errors.js';
import { listChoices } from '../../util/nearest.js';
import { onlyReads } from '../../model/policy/permission.js';
import { standInNote, standInObstacle } from '../../model/policy/stand-in.js';
import type { Tool } from '../../model/types.js';
import { projectPolicy } from '../policy/project-policy.js';
import type { ServerConfig } from './server-config.js';

export const NO_SERVER =
  "No server was named, and the project's MCP configs have none. End the command line with one, as in: -- node server.js\n" +
  'For an agent, add "--", "node", "server.js" after "agent" in the "args" of its MCP config, and restart that server.';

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
  /** The calls come from a record or a test, whose server may have been renamed since. */
  isStored?: boolean;
  /** The tools that it must have. */
  toolNames: string[];
  /** None of them will be called. */
  onlyLooks?: boolean;
}

const quoted = (names: (string | undefined)[]): string => names.map((name) => `"${name}"`).join(', ');
const namesOf = ({ tools }: Candidate): string[] => tools.map(({ name }) => name);

const noSuchServer = (name: string, names: (string | undefined)[], faults: string[]): ChoiceError =>
  new ChoiceError([`There is no server "${name}". The servers are: ${quoted(names)}.`, ...faults].join('\n'));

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

/** The only one of the servers that has the tools. `prefix` starts the error. */
function onlyOneWith<S extends Candidate>(toolNames: string[], servers: S[], prefix: string, faults: string[]): S {
  const tools = quoted([...new Set(toolNames)]);
  const [server, ...others] = servers.filter((one) => toolNames.every((tool) => namesOf(one).includes(tool)));
  if (server && !others.length) return server;
  if (server) {
    const having = quoted([server, ...others].map((one) => one.name));
    throw new ChoiceError(`${prefix}Several servers have ${tools}: ${having}. Name the "server" to use.`);
  }
  const all = servers.flatMap(namesOf);
  const missing = toolNames.find((tool) => !all.includes(tool));
  const lack = missing === undefined ? `all of ${tools}.` : `"${missing}".${listChoices(missing, all, 'tools')}`;
  const message = `${prefix}No server of ${quoted(servers.map(({ name }) => name))} has ${lack}`;
  // The tool may belong to a server that did not start.
  throw faults.length ? new Error([...faults, message].join('\n')) : new ChoiceError(message);
}

/** The server of that name, else the only one that has the tools. `note` says when it is not the one that was named. */
export async function chooseServer<S extends Candidate>(
  configs: ServerConfig[],
  { name, isStored, toolNames, onlyLooks }: Wanted,
  open: (config: ServerConfig) => Promise<S>,
): Promise<{ server: S; note?: string }> {
  const named = configs.find((config) => name && config.name === name);
  if (named) return { server: await open(named) };
  const unread = configs.flatMap(({ fault }) => fault ?? []);
  const known = configs.flatMap((config) => (config.fault ? [] : [config.name]));
  // A server without a configured name reports its name once it runs.
  if (name && !isStored && known.length && !known.includes(undefined)) throw noSuchServer(name, known, unread);
  const { servers, faults } = await openAll(configs, open);
  const match = servers.find((server) => (name ? server.name === name : configs.length === 1));
  if (match) return { server: match };
  const names = servers.map((server) => server.name);
  if (name && !isStored) throw noSuchServer(name, names, unread);

  const unknown = name ? `There is no server "${name}". ` : '';
  const failures = [...unread, ...faults];
  const server = onlyOneWith(toolNames, servers, unknown, failures);
  const policy = projectPolicy(configs[0]?.root);
  const isHarmless = onlyLooks || (!isStored && toolNames.every((tool) => onlyReads(policy, { server, tool })));
  if (failures.length && !isHarmless) {
    const refusal = `${unknown}Nothing was sent to "${server.name}", since the server that was meant may be one that failed to load.`;
    throw new Error([...failures, `${refusal} Mend that, or name the "server" to use.`].join('\n'));
  }
  if (!name) return { server, note: faults.length ? [`Used "${server.name}".`, ...faults].join(' ') : undefined };
  const obstacle = !configs[0]?.isChosen && standInObstacle(policy, name, server, toolNames);
  if (obstacle) throw new ChoiceError(`${obstacle} Nothing was sent. Add "${name}" to the project's MCP configs.`);
  return { server, note: standInNote(name, server.name) };
}

export function requireTool(server: Candidate, toolName: string): Tool {
  const tool = server.tools.find(({ name }) => name === toolName);
  if (tool) return tool;
  throw new ChoiceError(
    `"${server.name}" has no tool "${toolName}".${listChoices(toolName, namesOf(server), 'tools')}`,
  );
}
