import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { messageOf } from '../../util/errors.js';
import { Fields } from '../../util/json/fields.js';
import { isObject } from '../../util/json/json.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { readText } from '../node-files.js';
import { parseCommandLine, ROOT_OPTION, UsageError } from '../usage.js';
import { ConfigEntry } from './config-entry.js';
import { askOnTerminal } from './config-inputs.js';
import { URL_KEYS } from './config-keys.js';
import { type ConfigRules, rulesOf } from './config-rules.js';
import { type ConfigHost, Variables } from './config-variables.js';
import { parseEnvFile } from './env-file.js';
import { ownCommand } from './own-entries.js';
import { RUN_VARIABLES } from '../servers/run-folder.js';
import type { ServerConfig, StdioConfig } from '../servers/server-config.js';
import { readServerWords, SERVER_OPTIONS } from '../servers/server-words.js';

/** How deep taps may name configs that hold taps. Past that, they lead back to each other. */
const MAX_TAP_DEPTH = 8;

/** `ask`, `warn` and `env` default to the terminal, stderr and this process's environment. */
export interface ConfigOptions extends Partial<ConfigHost> {
  /** Read only the server with this name. */
  only?: string;
}

export function configHost(options: ConfigOptions): ConfigHost {
  const { ask = askOnTerminal, warn = console.error, env = process.env } = options;
  return { ask, warn, env: { ...env, ...RUN_VARIABLES } };
}

/** The project that a config's `${workspaceFolder}` and relative paths refer to. */
function folderOf(file: string, root: string, { projectFile }: ConfigRules): string {
  const parent = dirname(resolve(file));
  const home = projectFile && dirname(projectFile);
  const owner = home === '.' ? parent : basename(parent) === home ? dirname(parent) : root;
  // A config in the home folder serves every project.
  return owner === homedir() ? root : owner;
}

/** A server of a config, not yet checked, so that a faulty one does not break the others. */
export interface ListedServer {
  name: string;
  entry(): ConfigEntry;
}

function parseToml(text: string): unknown {
  try {
    return parse(text);
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    // The rest of its message quotes the lines around the fault, which may hold a key.
    throw new Error(`${cause.message.split('\n')[0]} (line ${cause.line}, column ${cause.column})`);
  }
}

/** Claude Code writes a Windows folder as `C:/work/shop`, and not always in the same case. */
function folderKey(path: string): string {
  const isWindows = /^([A-Za-z]:|\\\\|\/\/)/.test(path);
  return (isWindows ? path.replaceAll('\\', '/').toLowerCase() : path).replace(/\/$/, '');
}

/** The tables of servers in a file, each with the object around it. A later server replaces one of the same name. */
function tablesOf(top: Fields, root: string, rules: ConfigRules): { scope: Fields; table: Fields }[] {
  if (rules.dialect?.table) return [rules.dialect.table(top) ?? []].flat().map((table) => ({ scope: top, table }));
  // VS Code's settings.json nests its config, and Claude Code's ~/.claude.json has one for each project.
  const projects = top.child('projects');
  const ours = Object.keys(projects?.raw ?? {}).filter((path) => folderKey(path) === folderKey(root));
  const scopes = [top, top.child('mcp'), ...ours.map((path) => projects?.child(path))];
  const tables = scopes.flatMap((scope) =>
    ['mcpServers', 'servers', 'mcp_servers'].flatMap((key) => {
      const table = scope?.child(key);
      return scope && table ? { scope, table } : [];
    }),
  );
  if (tables.length || !rules.allowsBareServers) return tables;
  const entries = Object.entries(top.raw).filter(([, value]) => isObject(value));
  const hasServer = entries.some(([name]) => ['command', ...URL_KEYS].some((key) => top.child(name)?.raw[key]));
  return hasServer ? [{ scope: top, table: new Fields(Object.fromEntries(entries), '') }] : [];
}

async function fileVariables(
  folder: string,
  { variableFiles = [] }: ConfigRules,
): Promise<ConfigHost['env'] | undefined> {
  for (const file of [folder, homedir()].flatMap((parent) => variableFiles.map((path) => join(parent, path)))) {
    // Python projects have a folder called .env.
    const text = statSync(file, { throwIfNoEntry: false })?.isFile() && (await readText(file));
    if (text) return parseEnvFile(text);
  }
  return undefined;
}

/** Undefined when the file does not exist. */
export async function listConfig(file: string, root: string, host: ConfigHost): Promise<ListedServer[] | undefined> {
  const text = await readText(file);
  if (text === undefined) return undefined;
  const rules = rulesOf(file);
  if (!text.trim() && rules.isShared) return [];
  if (!text.trim()) throw new Error('it is empty');
  const top = new Fields(rules.syntax === 'toml' ? parseToml(text) : parseJsonFile(text), '');
  const tables = tablesOf(top, root, rules);
  if (!tables.length && !rules.isShared) throw new Error('it has neither "servers" nor "mcpServers"');
  const folder = folderOf(file, root, rules);
  const fromFile = await fileVariables(folder, rules);
  const env = fromFile ? { ...fromFile, ...host.env } : host.env;
  const listed = new Map<string, ListedServer>();
  for (const { scope, table } of tables) {
    const variables = new Variables(folder, scope, { ...host, env }, rules);
    for (const [name, written] of Object.entries(table.raw)) {
      const value = rules.dialect && isObject(written) ? rules.dialect.entry(written, name, top.raw) : written;
      if (value === undefined) continue;
      listed.set(name, { name, entry: () => new ConfigEntry(name, new Fields(value, table.pathOf(name)), variables) });
    }
  }
  return [...listed.values()];
}

/** The server that an entry runs: the one behind our `tap`, and none for our `agent`. */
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
    const { name, cwd = root, env, inherited, secrets, watch }: StdioConfig = server;
    const kept = { name, ...(secrets && { secrets }), ...(watch && { watch }) };
    const inner = readServerWords(parseCommandLine(own.args, { ...ROOT_OPTION, ...SERVER_OPTIONS }));
    if (!inner) throw new Error(`the tap "${name}" names no server`);
    if (!('file' in inner)) {
      server =
        'url' in inner
          ? { ...inner, ...kept }
          : { ...inner, ...kept, cwd, env: { ...env, ...inner.env }, ...(inherited && { inherited }) };
      continue;
    }
    if (depth >= MAX_TAP_DEPTH) throw new Error(`the tap "${name}" leads back to itself`);
    const tapHost = { ...host, env: { ...host.env, ...env } };
    const [behind, other] = await readServers(resolve(cwd, inner.file), root, tapHost, inner.name, depth + 1);
    if (!behind || other) throw new Error(`the tap "${name}" must pick one server of ${inner.file}, with --name`);
    if (behind.secrets) kept.secrets = [...(secrets ?? []), ...behind.secrets];
    return 'url' in behind ? { ...behind, ...kept } : { ...behind, ...kept, env: { ...env, ...behind.env } };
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

/** The servers of a config, with every variable filled in. There is at least one. */
export async function readConfig(file: string, root: string, options: ConfigOptions = {}): Promise<ServerConfig[]> {
  try {
    return await readServers(file, root, configHost(options), options.only, 0);
  } catch (cause) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(cause).replace(/\.$/, '')}.`, { cause });
  }
}
