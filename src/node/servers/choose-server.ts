import { messageOf } from '../../util/errors.js';
import { listChoices } from '../../util/text/nearest.js';
import { noStandIn, pickServer, standInNote, type Wanted } from '../../model/policy/pick-server.js';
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

function noSuchTools(toolNames: string[], servers: Candidate[]): string {
  const all = servers.flatMap(namesOf);
  const missing = toolNames.find((tool) => !all.includes(tool));
  const lack =
    missing === undefined
      ? `all of ${quoted([...new Set(toolNames)])}.`
      : `"${missing}".${listChoices(missing, all, 'tools')}`;
  return `No server of ${quoted(servers.map(({ name }) => name))} has ${lack}`;
}

/** Opens the servers that `pickServer` needs to see. `note` says when it is not the one that was named. */
export async function chooseServer<S extends Candidate>(
  configs: ServerConfig[],
  wanted: Wanted,
  open: (config: ServerConfig) => Promise<S>,
): Promise<{ server: S; note?: string }> {
  const { name, isStored, toolNames } = wanted;
  const named = configs.find((config) => name && config.name === name);
  if (named) return { server: await open(named) };
  const unread = configs.flatMap(({ fault }) => fault ?? []);
  const known = configs.flatMap((config) => (config.fault ? [] : [config.name]));
  // A server without a configured name reports its name once it runs.
  if (name && !isStored && known.length && !known.includes(undefined)) throw noSuchServer(name, known, unread);

  const { servers, faults } = await openAll(configs, open);
  const names = servers.map((server) => server.name);
  if (name && !isStored && !names.includes(name)) throw noSuchServer(name, names, unread);
  const failures = [...unread, ...faults];
  const hasTools = (server: S): boolean => toolNames.every((tool) => namesOf(server).includes(tool));
  const chosen = configs[0]?.isChosen ? servers.find(hasTools) : undefined;
  const pool = { servers, destinationOf: (server: S): S => server, chosen, hasFailed: failures.length > 0 };
  const picked = pickServer(wanted, pool, projectPolicy(configs[0]?.root));
  if (!picked.refusal) {
    const { server } = picked;
    if (name) return { server, note: name === server.name ? undefined : standInNote(name, server.name) };
    return { server, note: faults.length ? [`Used "${server.name}".`, ...faults].join(' ') : undefined };
  }

  const unknown = name ? `There is no server "${name}". ` : '';
  const having = picked.having.map((server) => server.name);
  const message = {
    absent: unknown + noSuchTools(toolNames, servers),
    several: `${unknown}Several servers have ${quoted([...new Set(toolNames)])}: ${quoted(having)}. Name the "server" to use.`,
    unsure: `${unknown}Nothing was sent to "${having[0]}", since the server that was meant may be one that failed to load. Mend that, or name the "server" to use.`,
    writes: `${noStandIn(name ?? '', having[0] ?? '', picked.writing)} Nothing was sent. Add "${name}" to the project's MCP configs.`,
  }[picked.refusal];
  // What was asked for may belong to a server that did not start.
  const isOfFailure = failures.length > 0 && picked.refusal !== 'several';
  throw isOfFailure ? new Error([...failures, message].join('\n')) : new ChoiceError(message);
}

export function requireTool(server: Candidate, toolName: string): Tool {
  const tool = server.tools.find(({ name }) => name === toolName);
  if (tool) return tool;
  throw new ChoiceError(
    `"${server.name}" has no tool "${toolName}".${listChoices(toolName, namesOf(server), 'tools')}`,
  );
}
