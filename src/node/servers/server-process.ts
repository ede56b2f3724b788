import spawn from 'cross-spawn';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { messageOf } from '../../util/errors.js';
import { guardAgainstExit } from './exit-guard.js';
import { GRACE_MS, hasExited, isTreeRunning, killTree, OWN_GROUP } from './process-tree.js';
import { withRunFolder } from './run-folder.js';
import { announce } from './running.js';
import { environmentOf, type StdioConfig } from './server-config.js';

const POLL_MS = 25;
/** How long the last output of a server that has exited may take to arrive. */
export const DRAIN_MS = 250;

const stopping = new Set<ServerProcess>();

const commandLineOf = ({ command, args }: StdioConfig): string => JSON.stringify([command, args]);

/** An edit of its config may have changed either its name or its command. */
const isSameServer = (a: StdioConfig, b: StdioConfig): boolean =>
  a.cwd === b.cwd && ((a.name !== undefined && a.name === b.name) || commandLineOf(a) === commandLineOf(b));

/** Resolves when an earlier process of this server has stopped, if one is stopping. It may hold a port or a lock. */
export const predecessorOf = (config: StdioConfig): Promise<void> | undefined =>
  [...stopping].find((earlier) => isSameServer(earlier.config, config))?.stop();

/** One run of a stdio server: its process, all that the process starts, and its run folder. */
export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly folder: string;
  private readonly dismissGuard?: () => void;
  private readonly withdraw?: () => void;
  private stopped?: Promise<void>;
  private hasClosed = false;
  private wake?: () => void;

  /** `warn` gets whatever goes wrong while it stops. `onWanted` is called when another process needs its lock. */
  constructor(
    readonly config: StdioConfig,
    private readonly warn: (message: string) => void,
    onWanted?: () => void,
  ) {
    const { command, args, cwd, env, folder } = withRunFolder(config);
    this.folder = folder;
    try {
      const options = { cwd, env: environmentOf({ ...config, env }), ...OWN_GROUP };
      this.child = spawn(command, args, options) as ChildProcessWithoutNullStreams;
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    }
    if (this.child.pid !== undefined) this.dismissGuard = guardAgainstExit(this.child, folder);
    if (this.child.pid !== undefined && onWanted) this.withdraw = announce(config, this.child.pid, folder, onWanted);
    // Node closes the stdin of a process that has exited, so its children's grace period starts now.
    this.child.once('exit', () => void this.stop());
    this.child.once('close', () => {
      this.hasClosed = true;
      this.wake?.();
      void this.stop();
    });
  }

  get isStopping(): boolean {
    return this.stopped !== undefined;
  }

  /** Resolves once the whole group is gone. Never rejects. */
  stop(): Promise<void> {
    if (this.stopped) return this.stopped;
    stopping.add(this);
    return (this.stopped = this.end()
      .catch((error: unknown) => this.warn(`Cannot stop the server: ${messageOf(error)}`))
      .finally(() => stopping.delete(this)));
  }

  /** The protocol's order: close stdin, then SIGTERM, then SIGKILL. */
  private async end(): Promise<void> {
    const { child, folder } = this;
    const isGone = (): boolean => hasExited(child) && !isTreeRunning(child);
    child.stdout.resume();
    child.stdin.end();
    // Open pipes are the only sign of a process that left the group, and on Windows of a wrapper's child.
    await this.until(() => this.hasClosed && isGone(), GRACE_MS);
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (isGone()) break;
      if (signal === 'SIGKILL') this.warn(`The server still ran ${GRACE_MS / 1000} s after SIGTERM, and was killed.`);
      killTree(child, signal);
      await this.until(isGone, GRACE_MS);
    }
    await this.until(() => this.hasClosed, DRAIN_MS);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    child.unref();
    this.dismissGuard?.();
    this.withdraw?.();
    if (!isGone()) throw new Error(`process ${child.pid} outlasted SIGKILL, so ${folder} stays.`);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) =>
      console.error(`${folder} was not removed: ${messageOf(error)}`),
    );
  }

  /** No event reports a group's exit, so it is polled. The child's own exit wakes the poll at once. */
  private async until(condition: () => boolean, limitMs: number): Promise<void> {
    for (const deadline = performance.now() + limitMs; !condition() && performance.now() < deadline;) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.wake = resolve), POLL_MS)));
      clearTimeout(timer);
    }
  }
}
