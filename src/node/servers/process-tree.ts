import { type ChildProcess, spawnSync } from 'node:child_process';

const IS_WINDOWS = process.platform === 'win32';

/** Spawn options that give a child its own process group, so that `npx` and what it starts end together. */
export const OWN_GROUP = { detached: !IS_WINDOWS, windowsHide: true } as const;

export function killTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // The group is gone already. macOS says EPERM while its last member is a zombie.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

const living = new Set<ChildProcess>();
const killLiving = (): void => living.forEach((child) => killTree(child, 'SIGKILL'));

/** Makes sure that neither the child nor its descendants outlive it or this process. */
export function adopt(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (!living.size) process.on('exit', killLiving);
  living.add(child);
  child.once('exit', () => {
    if (!IS_WINDOWS) killTree(child, 'SIGKILL');
    living.delete(child);
    if (!living.size) process.off('exit', killLiving);
  });
}
