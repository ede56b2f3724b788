/** Progress may stretch a wait to this many timeouts, or to ten minutes if that is longer. */
const OVERALL_FACTOR = 10;
const OVERALL_FLOOR_MS = 600_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A request's clock. Progress restarts it, and it stands still while the user is asked something. */
export class Deadline {
  private timer?: ReturnType<typeof setTimeout>;
  private readonly overallMs: number;
  private remainingMs: number;
  private runningSince?: number;

  constructor(
    private readonly timeoutMs: number,
    private readonly expire: (message: string) => void,
  ) {
    this.remainingMs = this.overallMs = Math.max(timeoutMs * OVERALL_FACTOR, OVERALL_FLOOR_MS);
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
