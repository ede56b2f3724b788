/** Progress may stretch a wait to this many timeouts, or to ten minutes if that is longer. */
const OVERALL_FACTOR = 10;
const OVERALL_FLOOR_MS = 600_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const overallLimitMs = (timeoutMs: number): number => Math.max(timeoutMs * OVERALL_FACTOR, OVERALL_FLOOR_MS);

/** One wait, with an overall limit that restarts do not move. */
class Deadline {
  private timer?: ReturnType<typeof setTimeout>;
  private readonly overallMs: number;
  private remainingMs: number;
  private runningSince?: number;

  constructor(
    private readonly timeoutMs: number,
    private readonly expire: (message: string) => void,
  ) {
    this.remainingMs = this.overallMs = overallLimitMs(timeoutMs);
  }

  restart(): void {
    this.pause();
    this.runningSince = Date.now();
    const message =
      this.remainingMs < this.timeoutMs
        ? `The server kept reporting progress but gave no result within ${this.overallMs / 1000} s.`
        : `The server did not answer within ${this.timeoutMs / 1000} s.`;
    this.timer = setTimeout(() => this.expire(message), Math.min(this.timeoutMs, this.remainingMs, LONGEST_TIMER_MS));
  }

  pause(): void {
    clearTimeout(this.timer);
    if (this.runningSince !== undefined) this.remainingMs -= Date.now() - this.runningSince;
    this.runningSince = undefined;
  }
}

export interface Clock {
  /** Starts the wait anew, as progress does. */
  restart(): void;
  /** Stops it until the returned function is called. */
  hold(): () => void;
  stop(): void;
}

/** A connection's clocks. All stand still while the user is busy with what any request may wait for, such as a sign-in. */
export class Clocks {
  /** Whether the user was ever waited for. */
  hasWaited = false;
  private readonly running = new Map<Deadline, () => void>();
  private holds = 0;

  start(timeoutMs: number, expire: (message: string) => void): Clock {
    let ownHolds = 0;
    const stop = (): void => {
      deadline.pause();
      this.running.delete(deadline);
    };
    const restart = (): void => {
      if (!this.holds && !ownHolds && this.running.has(deadline)) deadline.restart();
    };
    const deadline = new Deadline(timeoutMs, (message) => {
      stop();
      expire(message);
    });
    const hold = (): (() => void) => {
      ownHolds++;
      deadline.pause();
      return () => {
        ownHolds--;
        restart();
      };
    };
    this.running.set(deadline, restart);
    restart();
    return { restart, hold, stop };
  }

  async waitForUser<T>(action: () => T | Promise<T>): Promise<T> {
    this.hasWaited = true;
    this.holds++;
    for (const deadline of this.running.keys()) deadline.pause();
    try {
      return await action();
    } finally {
      if (--this.holds === 0) for (const restart of this.running.values()) restart();
    }
  }
}
