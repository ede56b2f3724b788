import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../util/errors.js';
import { configHost, type ConfigOptions, listConfig, type ListedServer, serverOf } from './config-file.js';
import type { ConfigHost } from './config-variables.js';
import { ownCommand } from './own-entries.js';
import type { ServerConfig } from './server-config.js';

const PROJECT_CONFIGS = ['.vscode/mcp.json', '.mcp.json', '.cursor/mcp.json'];

/** Visits the servers of the project's own configs. A fault is a warning, since the user named none of them. */
async function eachServer(
  root: string,
  host: ConfigHost,
  visit: (server: ListedServer) => Promise<void>,
): Promise<void> {
  for (const path of PROJECT_CONFIGS) {
    const skip = (what: string, error: unknown): undefined =>
      void host.warn(`Skipped ${what}: ${messageOf(error).replace(/\.$/, '')}.`);
    const listed = await listConfig(join(root, path), root, host).catch((error: unknown) => skip(path, error));
    for (const server of listed ?? []) {
      await visit(server).catch((error: unknown) => skip(`"${server.name}" in ${path}`, error));
    }
  }
}

/** The servers in the project's own MCP configs. Each starts only when it is used. The first of a name wins. */
export async function projectServers(root: string, options: ConfigOptions = {}): Promise<ServerConfig[]> {
  const host = configHost(options);
  const found = new Map<string, ServerConfig>();
  await eachServer(root, host, async ({ name, entry }) => {
    if (found.has(name) || name !== (options.only ?? name) || entry().isDisabled) return;
    const server = await serverOf(entry(), root, host);
    if (server) found.set(name, { ...server, onDemand: true });
  });
  return [...found.values()];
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
