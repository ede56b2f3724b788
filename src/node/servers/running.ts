import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  unwatchFile,
  watchFile,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { mayBeLockedOut } from '../../model/servers/locks.js';
import { DATA_FOLDER, RUNNING_FOLDER } from '../../project/paths.js';
import type { Contention, Turn } from '../../transport/links/channel.js';
import { sleep } from '../../util/async.js';
import { shortHash } from '../files/folder-fingerprint.js';
import { hasCode, UNWRITABLE } from '../system.js';
import type { StdioConfig } from './server-config.js';

const POLL_MS = 100;
const LONGEST_WAIT_MS = 60_000;
const WANTED = 'wanted';

/** Commands may know one server by its name or by its command. */
const keysOf = ({ name, command, args }: StdioConfig): string[] =>
  [`name ${name ?? command + args.join()}`, JSON.stringify([command, args])].map(shortHash);

/** A folder of the project that git ignores. Undefined if it cannot be written. */
export function runningFolder(root: string): string | undefined {
  const folder = join(root, RUNNING_FOLDER);
  try {
    // Not recursive, which would bring back a project folder that was deleted.
    for (const path of [join(root, DATA_FOLDER), folder]) if (!existsSync(path)) mkdirSync(path);
    if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n');
    return folder;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return runningFolder(root);
    if (hasCode(error, ...UNWRITABLE)) return undefined;
    throw error;
  }
}

/**
 * Lists a process in the project, as an empty file that others write to when they need its lock. A one-off command
 * leaves a folder without the inspector's files alone. Call what it returns once the process is gone.
 */
export function announce(config: StdioConfig, pid: number, runDir: string, onWanted: () => void): () => void {
  const { root, kept } = config;
  const folder = root && (kept || existsSync(join(root, DATA_FOLDER))) ? runningFolder(root) : undefined;
  if (!folder) return () => {};
  const file = join(folder, [...keysOf(config), pid, shortHash(runDir)].join('.'));
  try {
    writeFileSync(file, '');
  } catch (error) {
    if (!hasCode(error, ...UNWRITABLE)) throw error;
  }
  watchFile(file, { interval: POLL_MS, persistent: false }, ({ size }) => void (size && onWanted()));
  return () => {
    unwatchFile(file);
    if (existsSync(file)) rmSync(file, { force: true });
  };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

const pidOf = (file: string): number => Number(file.split('.').at(-2));

/** The files of this server's other processes. Those that a killed command left are removed. */
function holdersOf(config: StdioConfig, folder: string, runDir = ''): string[] {
  const keys = keysOf(config);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const parts = name.split('.');
    if (!keys.some((key, n) => key === parts[n]) || parts[3] === shortHash(runDir)) return [];
    if (isAlive(pidOf(name))) return join(folder, name);
    rmSync(join(folder, name), { force: true });
    return [];
  });
}

function ask(file: string): void {
  try {
    if (!readFileSync(file).length) writeFileSync(file, WANTED, { flag: 'r+' });
  } catch (error) {
    if (!hasCode(error, ...UNWRITABLE)) throw error;
  }
}

/** Asks the server's other processes to stop, if one of them may be why this one failed, and waits for the first. */
export async function takeTurn(config: StdioConfig, { message, runDir, mayEvict }: Contention): Promise<Turn> {
  const { root } = config;
  const holders = root ? holdersOf(config, join(root, RUNNING_FOLDER), runDir) : [];
  if (!holders.length || !mayBeLockedOut(message)) return 'unrelated';
  if (!mayEvict) return 'held';
  holders.forEach(ask);
  for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS / 4)) {
    if (holders.some((file) => !existsSync(file) || !isAlive(pidOf(file)))) return 'released';
  }
  return 'held';
}
