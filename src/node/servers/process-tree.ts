import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { IS_WINDOWS } from '../system.js';

/** Spawn options that give a child its own process group, so that `npx` and what it starts end together. */
export const OWN_GROUP = { detached: !IS_WINDOWS, windowsHide: true } as const;

function killOnWindows(child: ChildProcess): void {
  // Windows soon gives an ended process's id to another.
  if (child.exitCode !== null || child.signalCode !== null) return;
  // A bare name would be looked for in the working folder first.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
  // A policy may forbid taskkill.
  child.kill();
}

export function killTree(child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (IS_WINDOWS) return killOnWindows(child);
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // The group is gone already. macOS says EPERM while its last member is a zombie.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** Waits for its input to close, which happens however this process ends, and then stops a process group. */
const GUARD_SCRIPT = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** No handler of ours runs after SIGKILL, so a shell stands by. On Windows, Node's job object ends its children. */
function guard(child: ChildProcess): void {
  const shell = spawn('/bin/sh', ['-c', GUARD_SCRIPT, 'mcp-inspector-guard', String(child.pid)], {
    detached: true,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // A system without a shell still runs the server, which then has only its closed stdin to go by.
  shell.on('error', () => shell.stdin?.destroy());
  shell.unref();
  child.once('exit', () => shell.kill('SIGKILL'));
}

const living = new Set<ChildProcess>();
const killLiving = (): void => living.forEach((child) => killTree(child, 'SIGKILL'));

/** Makes sure that neither the child nor its descendants outlive it or this process. */
export function adopt(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (!living.size) process.on('exit', killLiving);
  living.add(child);
  if (!IS_WINDOWS) guard(child);
  child.once('exit', () => {
    if (!IS_WINDOWS) killTree(child, 'SIGKILL');
    living.delete(child);
    if (!living.size) process.off('exit', killLiving);
  });
}
