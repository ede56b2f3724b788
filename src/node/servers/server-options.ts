import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listChoices } from '../../util/text/nearest.js';
import { POLICY_PATH } from '../../model/product.js';
import { type CommandLine, UsageError } from '../usage.js';
import { NO_SERVER } from './choose-server.js';
import type { ServerConfig } from './server-config.js';
import { readServerWords, type SERVER_OPTIONS, withSettings } from './server-words.js';
import { shellWords } from '../configs/shell-words.js';
import { readConfig } from '../configs/config-file.js';
import { PROJECT_CONFIGS } from '../configs/config-rules.js';
import { entryText } from '../configs/entry-text.js';
import { configKeyOf } from '../configs/config-key.js';
import { projectServers, projectServersAndFaults } from '../configs/project-servers.js';

export { isUrl, SERVER_OPTIONS } from './server-words.js';

type Line = CommandLine<typeof SERVER_OPTIONS>;

/** Finding a command's key means reading the configs, which a command that stores nothing can skip. */
interface Naming {
  needsKey?: boolean;
}

/** The servers that the command line names; none when it names none. Every positional must be a URL. */
export async function namedServers(
  line: Line,
  root: string,
  { needsKey = true }: Naming = {},
): Promise<ServerConfig[]> {
  const named = readServerWords(line);
  if (!named) return [];
  if ('file' in named) {
    return withSettings(await readConfig(named.file, root, { only: named.name }), line).map((server) => ({
      ...server,
      root,
      isChosen: named.name !== undefined,
      words: ['--config', named.file, '--name', server.name ?? ''],
    }));
  }
  const chosen = { ...named, root, isChosen: true };
  // The key picks a fixture too.
  if (!needsKey && !existsSync(join(root, POLICY_PATH))) return [chosen];
  if (named.name !== undefined) return [{ ...chosen, words: shellWords(named) }];
  const { key, takenNames } = await configKeyOf(named, root);
  return [{ ...chosen, takenNames, ...(key === undefined ? { words: shellWords(named) } : { name: key }) }];
}

/** The servers that the command line names, or else those in the project's configs. There may be none, or faulty ones. */
export async function serversFor(line: Line, root: string, naming?: Naming): Promise<ServerConfig[]> {
  const named = await namedServers(line, root, naming);
  if (named.length) return named;
  const only = line.values.name;
  const found = await projectServersAndFaults(root, { only });
  if (only === undefined) return withSettings(found, line);
  const picked = found.filter(({ name }) => name === only).map((server) => ({ ...server, isChosen: true }));
  if (picked.length) return withSettings(picked, line);
  const all = await projectServers(root, { ask: async () => '', warn: () => {} });
  const names = all.flatMap(({ name }) => name ?? []);
  throw new UsageError(`The project's MCP configs have no server "${only}".${listChoices(only, names, 'servers')}`);
}

/** As `serversFor`, for a command that can do nothing without one. */
export async function requireServers(line: Line, root: string, naming?: Naming): Promise<ServerConfig[]> {
  const servers = await serversFor(line, root, naming);
  if (servers.every(({ fault }) => fault)) throw new UsageError(servers[0]?.fault ?? NO_SERVER);
  return servers;
}

/** For a command that starts its servers again and again. */
export function asKept(servers: ServerConfig[], line: Line, root: string): ServerConfig[] {
  const { config } = line.values;
  const isTyped = line.command !== undefined || line.positionals.length > 0;
  const files = config ? [resolve(config)] : isTyped ? [] : PROJECT_CONFIGS.map((path) => join(root, path));
  return servers.map((server) => {
    const entries = files.map((file): [string, string] => [file, entryText(file, server.name)]);
    return { ...server, kept: { readAt: Date.now(), entries }, hasSiblings: servers.length > 1 };
  });
}
