import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { IS_LINUX, IS_WINDOWS } from '../system.js';
import { GRACE_MS, isTreeRunning, killTree } from './process-tree.js';

/** Waits for its input to close, which happens however this process ends. Then it stops the group as we would have. */
const SCRIPT = `
PATH=$PATH:/usr/bin:/bin
read -r _
for signal in TERM KILL 0; do
  left=${GRACE_MS / 1000}
  while kill -s 0 -- "-$1" && [ $left -gt 0 ]; do sleep 1; left=$((left - 1)); done
  kill -s $signal -- "-$1" || break
done
rm -rf -- "$2"`;

/** The servers that have no guard shell, each with its run folder. */
const unguarded = new Map<Child, string>();

/** An exit handler cannot await, so it blocks. */
function stopUnguarded(): void {
  const running = (): Child[] => [...unguarded.keys()].filter(isTreeRunning);
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const wait = (): void => {
    const deadline = performance.now() + GRACE_MS;
    while (running().length && performance.now() < deadline) Atomics.wait(pause, 0, 0, 20);
  };
  for (const child of unguarded.keys()) child.stdin.destroy();
  wait();
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    for (const child of running()) killTree(child, signal);
    wait();
  }
  for (const folder of unguarded.values()) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function startShell(child: Child, folder: string): ReturnType<typeof spawn> {
  // While the shell holds these open, a server that logs as it saves gets no SIGPIPE. macOS would make them blocking.
  const outputs = IS_LINUX ? [child.stdout, child.stderr] : [];
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'mcp-inspector-guard', String(child.pid), folder], {
    detached: true,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore', ...outputs],
  });
  // Node pauses a stream that it hands to a child.
  for (const output of outputs) output.resume();
  shell.on('error', () => shell.stdin?.destroy());
  shell.unref();
  return shell;
}

/**
 * Stops the server gracefully and removes its run folder if this process exits first. No handler of ours runs after
 * SIGKILL, so a shell does it where there is one. Call what it returns once the server is gone.
 */
export function guardAgainstExit(child: Child, folder: string): () => void {
  const shell = IS_WINDOWS ? undefined : startShell(child, folder);
  const hasShell = shell?.pid !== undefined;
  if (!hasShell && unguarded.set(child, folder).size === 1) process.on('exit', stopUnguarded);
  return () => {
    if (hasShell) shell.kill('SIGKILL');
    else if (unguarded.delete(child) && !unguarded.size) process.off('exit', stopUnguarded);
  };
}
