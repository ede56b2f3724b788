import { outputOf, outputText } from '../../model/calls/content.js';
import { isReadOnly } from '../../model/definitions/hints.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { isLockError, LOCK_HELD } from '../../model/servers/locks.js';
import type { Outcome, Tool } from '../../model/types.js';
import { untilAborted } from '../../util/async.js';
import type { Contention, HostedServer, Turn } from '../links/channel.js';
import type { ConnectionHooks } from '../types.js';

/** A third process may take the lock first. */
const MAX_TURNS = 5;
/** Calls that follow each other this closely are one piece of work. */
const IDLE_MS = 400;

/** Lets the processes of a server that locks its data take turns. */
export class Turns {
  private running = 0;
  private isWanted = false;
  private idle?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly hosted: HostedServer | undefined,
    private readonly hooks: ConnectionHooks,
  ) {}

  /** Starts the server, and if another of its processes is in the way, again once that has stopped. */
  async start<T>(open: () => Promise<T>): Promise<T> {
    for (let turns = 1; ; turns++) {
      try {
        return await open();
      } catch (error) {
        if (!(error instanceof ConnectionError) || error.kind !== 'handshake-failed') throw error;
        const turn = await this.take({ message: error.message }, this.hooks.signal);
        if (turn === 'unrelated') throw error;
        if (turn === 'held' || turns === MAX_TURNS)
          throw new ConnectionError(error.kind, `${LOCK_HELD} ${error.message}`, false);
      }
    }
  }

  /** For a server that takes its lock only when it is called. Only a read-only call is sent again. */
  async call(
    tool: Tool,
    runDir: string | undefined,
    send: () => Promise<Outcome>,
    signal?: AbortSignal,
  ): Promise<Outcome> {
    this.running++;
    try {
      for (let turns = 1; ; turns++) {
        const outcome = await send();
        if (outcome.status !== 'failed' || !this.hosted?.takeTurn) return outcome;
        const message = outputText({ ...outputOf(outcome.result), error: outcome.error }).slice(0, 10_000);
        const turn = isLockError(message) ? await this.take({ message, runDir }, signal) : 'unrelated';
        if (turn === 'unrelated') return outcome;
        const mayResend = isReadOnly(tool.annotations) && outcome.failure !== 'connection-lost' && turns < MAX_TURNS;
        if (turn === 'released' && mayResend) continue;
        const warning = turn === 'held' ? LOCK_HELD : 'Another process held its lock, and has now stopped. Try again.';
        return { ...outcome, warning, isLockedOut: true };
      }
    } finally {
      this.running--;
      this.yieldWhenIdle();
    }
  }

  /** Another process has asked this one to stop. */
  wanted(): void {
    this.isWanted = true;
    this.yieldWhenIdle();
  }

  end(): void {
    this.isWanted = false;
    clearTimeout(this.idle);
  }

  private yieldWhenIdle(): void {
    clearTimeout(this.idle);
    if (this.isWanted) this.idle = setTimeout(() => this.running || this.hooks.onWanted?.(), IDLE_MS);
  }

  private async take(failure: Omit<Contention, 'mayEvict'>, signal?: AbortSignal): Promise<Turn> {
    const turn = this.hosted?.takeTurn?.({ ...failure, mayEvict: !this.hooks.evictsNobody });
    // Whoever cancels, or loses the host, gets the failure as it was.
    return untilAborted<Turn>(turn ?? 'unrelated', signal).catch(() => 'unrelated' as const);
  }
}
