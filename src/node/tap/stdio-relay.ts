import spawn from 'cross-spawn';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { describeExit, describeSpawnError, GRACE_MS, killTree } from '../servers/process-tree.js';
import { environmentOf, type StdioConfig } from '../servers/server-config.js';
import { hasCode, IS_WINDOWS, STOP_SIGNALS } from '../system.js';
import { endedBy, type Ending } from './ending.js';
import type { Recorder } from './recorder.js';
import { warnOnce } from './warn.js';

const SIGNALS: NodeJS.Signals[] = IS_WINDOWS ? STOP_SIGNALS : [...STOP_SIGNALS, 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
const QUIET_MS = 250;

/** A process that the server left behind may hold its stdout open. It is waited for only while it writes. */
function closeWhenQuiet(stdout: Readable): void {
  let isQuiet = false;
  stdout.on('data', () => (isQuiet = false));
  setInterval(() => {
    if (isQuiet && !stdout.isPaused()) stdout.destroy();
    isQuiet = !stdout.isPaused();
  }, QUIET_MS).unref();
}

/** Runs the server as if the agent had: the same bytes, stderr, signals and process group. */
export function relayStdio({ command, args, cwd, ...variables }: StdioConfig, recorder: Recorder): Promise<Ending> {
  const child = spawn(command, args, {
    cwd,
    env: environmentOf(variables),
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;

  // Listeners run in order, so each chunk is passed on before it is queued for the log.
  process.stdin.pipe(child.stdin);
  child.stdout.pipe(process.stdout, { end: false });
  child.stderr.pipe(process.stderr, { end: false });
  process.stdin.on('data', (chunk: Buffer) => recorder.record('client', chunk));
  child.stdout.on('data', (chunk: Buffer) => recorder.record('server', chunk));
  child.stderr.on('data', (chunk: Buffer) => recorder.record('stderr', chunk));
  recorder.pace(process.stdin);
  recorder.pace(child.stdout);

  // A pipe that breaks on one side is closed on the other, so each party finds out as it would without us.
  child.stdin.on('error', () => process.stdin.destroy());
  process.stdin.on('error', () => child.stdin.end());
  process.stdout.on('error', () => child.stdout.destroy());
  process.stderr.on('error', () => child.stderr.destroy());

  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (IS_WINDOWS) {
        // Windows cannot pass a signal on, only kill, and the child may be only a shim.
        process.stdin.unpipe(child.stdin);
        child.stdin.end();
        setTimeout(() => killTree(child, signal), GRACE_MS);
      } else child.kill(signal);
      // SIGKILL may be next.
      recorder.flush();
    });
  }

  return new Promise((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.syscall === 'kill') return warnOnce(`Cannot signal the server: ${error.message}`);
      const reason = describeSpawnError(command, error);
      warnOnce(reason);
      // The codes that shells use.
      resolve({ code: hasCode(error, 'ENOENT') ? 127 : 126, reason });
    });
    child.once('exit', () => {
      // What exited may be only a wrapper. Closing the pipes of the server behind it would kill that at its next write.
      setTimeout(() => {
        closeWhenQuiet(child.stdout);
        // One that goes on logging must not keep the tap alive.
        setTimeout(() => child.stderr.destroy(), QUIET_MS * 2).unref();
      }, GRACE_MS).unref();
    });
    child.once('close', (code, signal) => {
      const reason = describeExit(child);
      resolve(signal ? endedBy(signal, reason) : { code: code ?? 1, reason });
    });
  });
}
