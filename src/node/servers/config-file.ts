import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { messageOf } from '../../util/errors.js';
import { Fields } from '../../util/json/fields.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { readText } from '../node-files.js';
import { parseCommandLine, ROOT_OPTION, UsageError } from '../usage.js';
import { ConfigEntry } from './config-entry.js';
import { askOnTerminal } from './config-inputs.js';
import { type ConfigHost, Variables } from './config-variables.js';
import { ownCommand } from './own-entries.js';
import type { ServerConfig } from './server-config.js';
import { readServerWords, SERVER_OPTIONS } from './server-words.js';

/** How deep taps may name configs that hold taps. Past that, they lead back to each other. */
const MAX_TAP_DEPTH = 8;

/** `ask`, `warn` and `env` default to the terminal, stderr and this process's environment. */
export interface ConfigOptions extends Partial<ConfigHost> {
  /** Read only the server with this name. */
  only?: string;
}

export function configHost(options: ConfigOptions): ConfigHost {
  const { ask = askOnTerminal, warn = console.error, env = process.env } = options;
  return { ask, warn, env };
}

/** The project that a config's `${workspaceFolder}` and relative paths refer to. */
function folderOf(file: string, root: string): string {
  const parent = dirname(resolve(file));
  const isEditors = ['.vscode', '.cursor'].includes(basename(parent));
  const owner = isEditors ? dirname(parent) : basename(file) === '.mcp.json' ? parent : root;
  // A config in the home folder serves every project.
  return owner === homedir() ? root : owner;
}

/** A server of a config, not yet checked, so that a faulty one spoils no other. */
export interface ListedServer {
  name: string;
  entry(): ConfigEntry;
}

/** Undefined when the file does not exist. */
export async function listConfig(file: string, root: string, host: ConfigHost): Promise<ListedServer[] | undefined> {
  const text = await readText(file);
  if (text === undefined) return undefined;
  if (!text.trim()) throw new Error('it is empty');
  const top = new Fields(parseJsonFile(text), '');
  // VS Code's settings.json nests its config, and Claude Code's ~/.claude.json has one for each project.
  const scopes = [top, top.child('mcp'), top.child('projects')?.child(root)].filter((scope) => scope !== undefined);
  const listed = new Map<string, ListedServer>();
  let hasTable = false;
  for (const scope of scopes) {
    const variables = new Variables(folderOf(file, root), scope, host);
    for (const table of [scope.child('mcpServers'), scope.child('servers')]) {
      if (!table) continue;
      hasTable = true;
      for (const [name, value] of Object.entries(table.raw)) {
        listed.set(name, {
          name,
          entry: () => new ConfigEntry(name, new Fields(value, table.pathOf(name)), variables),
        });
      }
    }
  }
  if (!hasTable) throw new Error('it has neither "servers" nor "mcpServers"');
  return [...listed.values()];
}

/** The server that an entry stands for: the one behind our `tap`, and none for our `agent`. */
export async function serverOf(
  entry: ConfigEntry,
  root: string,
  host: ConfigHost,
  depth = 0,
): Promise<ServerConfig | undefined> {
  const command = await entry.command();
  if (command && (await ownCommand(command))?.name === 'agent') return undefined;
  let server = await entry.resolve();
  for (let own; 'command' in server && (own = await ownCommand(server));) {
    if (own.name === 'agent') return undefined;
    const { name, cwd = root, env } = server;
    const inner = readServerWords(parseCommandLine(own.args, { ...ROOT_OPTION, ...SERVER_OPTIONS }));
    if (!inner) throw new Error(`the tap "${name}" names no server`);
    if (!('file' in inner)) {
      server = 'url' in inner ? { ...inner, name } : { ...inner, name, cwd, env };
      continue;
    }
    if (depth >= MAX_TAP_DEPTH) throw new Error(`the tap "${name}" leads back to itself`);
    const tapHost = { ...host, env: { ...host.env, ...env } };
    const [behind, other] = await readServers(resolve(cwd, inner.file), root, tapHost, inner.name, depth + 1);
    if (!behind || other) throw new Error(`the tap "${name}" must pick one server of ${inner.file}, with --name`);
    return 'url' in behind ? { ...behind, name } : { ...behind, name, env: { ...env, ...behind.env } };
  }
  return server;
}

async function readServers(
  file: string,
  root: string,
  host: ConfigHost,
  only: string | undefined,
  depth: number,
): Promise<ServerConfig[]> {
  const listed = await listConfig(file, root, host);
  if (!listed) throw new Error(depth ? `a tap names ${file}, which does not exist` : 'there is no such file');
  const wanted = listed.filter(({ name }) => name === (only ?? name));
  if (only !== undefined && !wanted.length) {
    throw new Error(`it has no server "${only}", only: ${listed.map(({ name }) => name).join(', ') || 'none'}`);
  }
  const servers: ServerConfig[] = [];
  for (const entry of wanted.map((server) => server.entry())) {
    const server = only === undefined && entry.isDisabled ? undefined : await serverOf(entry, root, host, depth);
    if (server) servers.push(server);
  }
  if (!servers.length) throw new Error("it has no server to run. Disabled ones and the inspector's agent do not count");
  return servers;
}

/** The servers of a VS Code, Claude or Cursor config, with every variable filled in. There is at least one. */
export async function readConfig(file: string, root: string, options: ConfigOptions = {}): Promise<ServerConfig[]> {
  try {
    return await readServers(file, root, configHost(options), options.only, 0);
  } catch (cause) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(cause).replace(/\.$/, '')}.`, { cause });
  }
}
