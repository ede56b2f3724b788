import { type ChildProcess, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../util/errors.js';
import { hasCode, IS_LINUX, IS_WINDOWS } from '../system.js';

/** Spawn options that give a child its own process group, so that `npx` and what it starts end together. */
export const OWN_GROUP = { detached: !IS_WINDOWS, windowsHide: true } as const;

/** How long a server has after its stdin closes, and again after SIGTERM. Both SDKs give as much. */
export const GRACE_MS = 2000;

export const hasExited = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

export const describeExit = ({ exitCode, signalCode }: ChildProcess): string =>
  signalCode ? `The server was stopped by ${signalCode}.` : `The server exited with code ${exitCode}.`;

export function describeSpawnError(command: string, error: unknown): string {
  const cause = hasCode(error, 'ENOENT') ? 'the command or its working folder was not found' : messageOf(error);
  return `Cannot start "${command}": ${cause}.`;
}

/** Says whether there was a process to signal. A negative id names a group. */
function signalId(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch (error) {
    // macOS says EPERM while a group's last member is a zombie.
    if (hasCode(error, 'ESRCH', 'EPERM')) return false;
    throw error;
  }
}

function killOnWindows(child: ChildProcess): void {
  // Windows soon gives an ended process's id to another.
  if (hasExited(child)) return;
  // A bare name would be looked for in the working folder first.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
  // A policy may forbid taskkill.
  child.kill();
}

export function killTree(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  if (IS_WINDOWS) killOnWindows(child);
  else signalId(-child.pid, signal);
}

/** What `read` gives, unless that part of /proc is gone or hidden. */
function fromProc<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}

/** Linux signals zombies too, and in a container with no init an orphan stays one for ever. */
function hasOnlyZombies(group: number): boolean {
  const ids = fromProc(() => readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? [];
  let hasZombie = false;
  // Newest first, which finds a living member soonest.
  for (const id of ids.sort((a, b) => Number(b) - Number(a))) {
    const stat = fromProc(() => readFileSync(`/proc/${id}/stat`, 'latin1')) ?? '';
    const [state, , itsGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (Number(itsGroup) !== group) continue;
    if (state !== 'Z') return false;
    hasZombie = true;
  }
  return hasZombie;
}

/** Whether any process of the child's group still runs. Windows has no groups, so there only the child counts. */
export function isTreeRunning(child: ChildProcess): boolean {
  const { pid } = child;
  if (pid === undefined) return false;
  if (IS_WINDOWS) return !hasExited(child) && signalId(pid, 0);
  return signalId(-pid, 0) && !(IS_LINUX && hasOnlyZombies(pid));
}
