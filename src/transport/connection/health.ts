import type { HttpState } from '../links/link.js';
import type { Answer } from './requests.js';

const RECHECK_MS = 1000;

export interface HealthTarget {
  http: HttpState;
  /** One round trip that the log leaves out. */
  ping(): Promise<Answer>;
  /** Whether a task is being followed, which handles failures itself. */
  isBusy(): boolean;
  lost(reason: string): void;
}

/** Notices that an HTTP server is gone. With no stream open nothing says so, and one failed request does not prove it. */
export class HealthCheck {
  private timer?: ReturnType<typeof setTimeout>;
  private isChecking = false;

  /** With `heartbeatMs`, a connection that has no stream open is checked that often. */
  constructor(
    private readonly target: HealthTarget,
    private readonly ended: AbortSignal,
    private readonly heartbeatMs?: number,
  ) {
    ended.addEventListener('abort', () => clearTimeout(this.timer));
    this.scheduleHeartbeat();
  }

  /** Something failed in a way that a stopped server would explain. */
  checkSoon(): void {
    if (!this.isChecking) this.schedule(0, () => this.check());
  }

  private scheduleHeartbeat(): void {
    const isHidden = (): unknown => (globalThis as { document?: { hidden: boolean } }).document?.hidden;
    if (this.heartbeatMs)
      this.schedule(this.heartbeatMs, () => (this.isReceiving || isHidden() ? this.scheduleHeartbeat() : this.check()));
  }

  private get isReceiving(): boolean {
    return this.target.http.receiving > 0 || this.target.isBusy();
  }

  private async check(): Promise<void> {
    this.isChecking = true;
    const answer = await this.target.ping();
    this.isChecking = false;
    const { refusedWith } = 'outcome' in answer ? answer.outcome : {};
    const { outage } = this.target.http;
    // Each further check would ask for a sign-in that nobody wanted.
    if (refusedWith === 401 || refusedWith === 403) return;
    if (!outage) this.scheduleHeartbeat();
    // A server that is shutting down may still finish the calls that it has.
    else if (this.isReceiving) this.schedule(RECHECK_MS, () => this.check());
    else this.target.lost(outage);
  }

  private schedule(delayMs: number, step: () => unknown): void {
    clearTimeout(this.timer);
    if (!this.ended.aborted) this.timer = setTimeout(step, delayMs);
  }
}
