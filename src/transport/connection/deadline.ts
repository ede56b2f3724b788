/** Progress may stretch a wait to this many timeouts, or to ten minutes if that is longer. */
const OVERALL_FACTOR = 10;
const OVERALL_FLOOR_MS = 600_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const overallLimitMs = (timeoutMs: number): number => Math.max(timeoutMs * OVERALL_FACTOR, OVERALL_FLOOR_MS);

/** One request's timeout. Restarts do not move its overall limit. */
export class Deadline {
  private timer?: ReturnType<typeof setTimeout>;
  private remainingMs: number;
  private runningSince?: number;
  private pauses = 0;

  /** It has stopped once it is no longer in `running`. */
  constructor(
    private readonly running: Set<Deadline>,
    private readonly timeoutMs: number,
    private readonly expire: (message: string) => void,
  ) {
    this.remainingMs = overallLimitMs(timeoutMs);
  }

  /** Starts the wait anew, as progress does. */
  restart(): void {
    this.clearTimer();
    if (this.pauses || !this.running.has(this)) return;
    const { timeoutMs, remainingMs } = this;
    const message =
      remainingMs < timeoutMs
        ? `The server kept reporting progress but gave no result within ${overallLimitMs(timeoutMs) / 1000} s.`
        : `The server did not answer within ${timeoutMs / 1000} s.`;
    this.runningSince = Date.now();
    this.timer = setTimeout(
      () => (this.stop(), this.expire(message)),
      Math.min(timeoutMs, remainingMs, LONGEST_TIMER_MS),
    );
  }

  /** Pauses it until the returned function is called. */
  pause(): () => void {
    this.pauses++;
    this.clearTimer();
    return () => (this.pauses--, this.restart());
  }

  stop(): void {
    this.running.delete(this);
    this.clearTimer();
  }

  private clearTimer(): void {
    clearTimeout(this.timer);
    if (this.runningSince !== undefined) this.remainingMs -= Date.now() - this.runningSince;
    this.runningSince = undefined;
  }
}

/** A connection's deadlines. All pause while the user does something that any request may wait for, such as a sign-in. */
export class Deadlines {
  /** Whether the user was ever waited for. */
  hasWaited = false;
  private readonly running = new Set<Deadline>();
  /** For each wait for the user, the functions that resume the deadlines. */
  private readonly waits = new Set<(() => void)[]>();

  start(timeoutMs: number, expire: (message: string) => void): Deadline {
    const deadline = new Deadline(this.running, timeoutMs, expire);
    this.running.add(deadline);
    for (const resumes of this.waits) resumes.push(deadline.pause());
    deadline.restart();
    return deadline;
  }

  async waitForUser<T>(action: () => T | Promise<T>): Promise<T> {
    this.hasWaited = true;
    const resumes = [...this.running].map((deadline) => deadline.pause());
    this.waits.add(resumes);
    try {
      return await action();
    } finally {
      this.waits.delete(resumes);
      for (const resume of resumes) resume();
    }
  }
}
