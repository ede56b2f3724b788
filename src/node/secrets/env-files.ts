import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { VARIABLE_PREFIX } from '../../model/saved-tests/references.js';
import { encodingOf } from '../../project/project-files.js';
import { messageOf } from '../../util/errors.js';
import { parseEnvFile } from '../configs/env-file.js';
import type { ServerConfig, StdioConfig } from '../servers/server-config.js';
import { hasCode } from '../system.js';

const EXAMPLE = /[._-](example|sample|template|tmpl|tpl|dist|schema)s?([._-]|$)/i;
/** Where a test's variables may be set. A later file wins. */
const VARIABLE_FILES = ['.env', '.env.local', '.env.test', '.env.test.local'];
const ENV_FILE_FLAG = '--env-file(?:-if-exists)?';

const warned = new Set<string>();

/** What cannot be read must not keep a server from starting, since the server may need none of it. */
function readOr<T>(absent: T, path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const isAbsent = hasCode(error, 'ENOENT', 'ENOTDIR');
    if (!isAbsent && !warned.has(path)) console.error(`Cannot look for secrets in ${path}: ${messageOf(error)}`);
    warned.add(path);
    return absent;
  }
}

function textOf(file: string): string {
  // Python projects have a folder called .env, and a password manager may put a pipe there.
  const bytes = readOr(undefined, file, () => (statSync(file).isFile() ? readFileSync(file) : undefined));
  // Not `decodeText`: refusing the file for its encoding would leave all of its secrets unhidden.
  return bytes ? new TextDecoder(encodingOf(bytes)).decode(bytes).replaceAll('\0', '') : '';
}

const envFilesIn = (folder: string): string[] =>
  readOr([], folder, () => readdirSync(folder))
    .filter((name) => name.startsWith('.env') && !EXAMPLE.test(name))
    .map((name) => join(folder, name));

/** The values of a flag, in both spellings, also inside a script for a shell. */
function valuesOf(flag: string, words: string[]): string[] {
  const inScript = new RegExp(String.raw`\s${flag}(?:=|\s+)(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))`, 'g');
  return words.flatMap((word, index) => {
    const [own, value = words[index + 1] ?? ''] = new RegExp(`^${flag}(?:=(.*))?$`).exec(word) ?? [];
    return own ? value : [...` ${word}`.matchAll(inScript)].map(([, a, b, c]) => a ?? b ?? c ?? '');
  });
}

function commandFiles({ command, args, cwd = '.', env = {} }: StdioConfig): string[] {
  // uv moves to its --directory before it reads anything.
  const folders = [resolve(cwd), ...valuesOf('--directory', args).map((folder) => resolve(cwd, folder))];
  const named = [...valuesOf(ENV_FILE_FLAG, [command, ...args]), env.UV_ENV_FILE ?? []].flat();
  // uv takes several files in one word.
  const paths = named.flatMap((path) => [path, ...path.split(' ')]);
  return folders.flatMap((folder) => [...envFilesIn(folder), ...paths.map((path) => resolve(folder, path))]);
}

/** The variables in the `.env*` files of a project, and in those that its servers are started with, as they are now. */
export function envFileSettings(root: string | undefined, servers: ServerConfig[]): [string, string][] {
  const ofServers = servers.flatMap((server) => ('url' in server ? [] : commandFiles(server)));
  const texts = [...new Set([...(root ? envFilesIn(root) : []), ...ofServers])].map(textOf);
  // Programs disagree on `#`, backticks and escapes, so both readings count.
  return texts.flatMap((text) => [parseEnvFile(text), parseEnvFile(text, 'vscode')].flatMap(Object.entries<string>));
}

/** The `MCP_TEST_*` variables, from our environment or else the project's `.env`. An empty one is not set. */
export function testVariables(root: string): Record<string, string> {
  const layers = [...VARIABLE_FILES.map((name) => parseEnvFile(textOf(join(root, name)))), process.env];
  const entries = layers.flatMap((layer) => Object.entries(layer));
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value && name.startsWith(VARIABLE_PREFIX) ? [[name, value]] : [])),
  );
}
