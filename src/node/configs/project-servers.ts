import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../util/errors.js';
import { readText } from '../node-files.js';
import { configHost, type ConfigOptions, listConfig, type ListedServer, serverOf } from './config-file.js';
import { PROJECT_CONFIGS } from './config-rules.js';
import type { ConfigHost } from './config-variables.js';
import { ownCommand } from './own-entries.js';
import type { ServerConfig } from '../servers/server-config.js';

/** An entry that cannot be used. For a whole file, `name` is its path. */
interface Fault {
  name: string;
  path: string;
  cause: string;
}

/** Visits the servers of the project's own configs. A fault is a warning, since the user named none of them. */
async function eachServer(
  root: string,
  host: ConfigHost,
  visit: (server: ListedServer, host: ConfigHost, earlier: Fault[]) => Promise<void>,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const path of PROJECT_CONFIGS) {
    const skip = (error: unknown, name?: string): undefined => {
      const cause = messageOf(error).replace(/\.$/, '');
      faults.push({ name: name ?? path, path, cause });
      host.warn(`Skipped ${name === undefined ? path : `"${name}" in ${path}`}: ${cause}.`);
    };
    const inFile = { ...host, warn: (message: string) => host.warn(`${path}: ${message}`) };
    for (const server of (await listConfig(join(root, path), root, inFile).catch(skip)) ?? []) {
      await visit(server, inFile, faults).catch((error: unknown) => skip(error, server.name));
    }
  }
  return faults;
}

/** The fault that may hide an entry of this name. */
async function faultOf(name: string, faults: Fault[], root: string): Promise<Fault | undefined> {
  for (const fault of faults) {
    // A key is in quotes, or in TOML after a dot. A file that cannot even be read as text may hold any.
    const text = fault.name === fault.path ? await readText(join(root, fault.path)).catch(() => name) : undefined;
    if (fault.name === name || text?.split(/["'.\]]/).includes(name) || text?.includes(`"${name}"`)) return fault;
  }
  return undefined;
}

/**
 * The servers in the project's own MCP configs. Each starts only when it is used. The first of a name wins. Each faulty
 * entry or file follows them, as a server that fails at once with the cause.
 */
export async function projectServersAndFaults(root: string, options: ConfigOptions = {}): Promise<ServerConfig[]> {
  const found = new Map<string, ServerConfig>();
  const faults = await eachServer(root, configHost(options), async ({ name, entry }, host, earlier) => {
    if (found.has(name) || name !== (options.only ?? name) || entry().isDisabled) return;
    const server = await serverOf(entry(), root, host);
    if (!server) return;
    // The first of a name wins even while it is faulty: the next may work on other data.
    const hiding = await faultOf(name, earlier, root);
    if (hiding) earlier.push({ ...hiding, name });
    else found.set(name, { ...server, root, onDemand: true });
  });
  for (const { name, path, cause } of faults) {
    const fault = `Cannot read ${path}: ${cause}.`;
    if (!found.has(name)) found.set(name, { name, root, command: path, args: [], fault });
  }
  return [...found.values()];
}

export const projectServers = async (root: string, options?: ConfigOptions): Promise<ServerConfig[]> =>
  (await projectServersAndFaults(root, options)).filter(({ fault }) => !fault);

/** The keys of the project's servers. No entry is filled in, so nothing prompts. Their faults are for others to report. */
export async function projectServerNames(root: string): Promise<string[]> {
  const names: string[] = [];
  await eachServer(root, configHost({ warn: () => {} }), async ({ name }) => void names.push(name));
  return names;
}

/**
 * The key under which the project's configs run `tap` with exactly these arguments, if there is just one.
 * An agent does not tell a server its key, yet the tap must log under the name that `open` and `test` use.
 */
export async function keyOfTap(root: string, args: string[]): Promise<string | undefined> {
  // Faults in these files are for the agent and `open` to report. Here they only mean "not this entry".
  const host = configHost({ ask: async (input) => input.default, warn: () => {} });
  const keys = new Set<string>();
  await eachServer(root, host, async ({ name, entry }) => {
    const command = await entry().command();
    if (command && isDeepStrictEqual(await ownCommand(command), { name: 'tap', args })) keys.add(name);
  });
  return keys.size === 1 ? [...keys][0] : undefined;
}
