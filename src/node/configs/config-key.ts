import { realpathSync, existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { projectServersAndFaults } from './project-servers.js';
import type { ServerConfig, StdioConfig } from '../servers/server-config.js';

/** The real path of an argument that names a file; any other argument as it is. */
function canonical(word: string, { cwd = '.' }: StdioConfig): string {
  const path = resolve(cwd, word);
  return word && existsSync(path) ? realpathSync.native(path) : word;
}

function isSameProgram(a: StdioConfig, b: StdioConfig): boolean {
  const nameOf = ({ command }: StdioConfig): string => basename(command).replace(/\.(exe|cmd|bat)$/i, '');
  const isOnPath = ({ command }: StdioConfig): boolean => basename(command) === command;
  return isOnPath(a) || isOnPath(b) ? nameOf(a) === nameOf(b) : canonical(a.command, a) === canonical(b.command, b);
}

function isSameServer(a: ServerConfig, b: ServerConfig): boolean {
  const address = (url: string): string => new URL(url).href.replace(/\/$/, '');
  if ('url' in a || 'url' in b)
    return 'url' in a && 'url' in b && address(a.url) === address(b.url) && a.socketPath === b.socketPath;
  const isSameWord = (word: string, index: number): boolean => canonical(word, a) === canonical(b.args[index] ?? '', b);
  return a.args.length === b.args.length && isSameProgram(a, b) && a.args.every(isSameWord);
}

/** An entry's variables and folder decide which data it works on. */
function hasOtherSettings(server: ServerConfig, entry: ServerConfig): boolean {
  if ('url' in server || 'url' in entry) return false;
  const lacksVariable = Object.entries(entry.env ?? {}).some(([name, value]) => server.env?.[name] !== value);
  return lacksVariable || canonical('.', server) !== canonical('.', entry);
}

/**
 * The key under which the project's configs list this command or URL, if there is just one, and the names of the
 * entries that run something else.
 */
export async function configKeyOf(server: ServerConfig, root: string): Promise<{ key?: string; takenNames: string[] }> {
  // The user did not ask for these entries, so none may prompt or warn.
  const entries = await projectServersAndFaults(root, { ask: async (input) => input.default ?? '', warn: () => {} });
  const matches = entries.filter((entry) => !entry.fault && isSameServer(server, entry));
  const others = entries.filter((entry) => !matches.includes(entry) || hasOtherSettings(server, entry));
  return { key: matches[1] ? undefined : matches[0]?.name, takenNames: others.flatMap(({ name }) => name ?? []) };
}
