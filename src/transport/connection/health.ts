import type { Link } from '../links/link.js';
import type { Answer } from './requests.js';

const RECHECK_MS = 1000;

export interface Patient {
  link: Link;
  /** One round trip that the log leaves out. */
  ping(): Promise<Answer>;
  /** Whether a call is under way that sees to failures by itself. */
  isBusy(): boolean;
  lost(reason: string): void;
}

/** Notices that an HTTP server is gone. With no stream open nothing says so, and one failed request does not prove it. */
export class Health {
  private timer?: ReturnType<typeof setTimeout>;
  private isChecking = false;

  /** With `heartbeatMs`, a connection that has no stream open is checked that often. */
  constructor(
    private readonly patient: Patient,
    private readonly ended: AbortSignal,
    private readonly heartbeatMs?: number,
  ) {
    ended.addEventListener('abort', () => clearTimeout(this.timer));
    this.rest();
  }

  /** Something failed in a way that a stopped server would explain. */
  doubt(): void {
    if (!this.isChecking) this.later(0, () => this.check());
  }

  private rest(): void {
    const isHidden = (): unknown => (globalThis as { document?: { hidden: boolean } }).document?.hidden;
    if (this.heartbeatMs)
      this.later(this.heartbeatMs, () => (this.isReceiving || isHidden() ? this.rest() : this.check()));
  }

  private get isReceiving(): boolean {
    return Boolean(this.patient.link.isReceiving?.()) || this.patient.isBusy();
  }

  private async check(): Promise<void> {
    this.isChecking = true;
    const answer = await this.patient.ping();
    this.isChecking = false;
    const { refusedWith } = 'outcome' in answer ? answer.outcome : {};
    const outage = this.patient.link.outage?.();
    // Each further check would ask for a sign-in that nobody wanted.
    if (refusedWith === 401 || refusedWith === 403) return;
    if (!outage) this.rest();
    // A server that is shutting down may still finish the calls that it has.
    else if (this.isReceiving) this.later(RECHECK_MS, () => this.check());
    else this.patient.lost(outage);
  }

  private later(delayMs: number, step: () => unknown): void {
    clearTimeout(this.timer);
    if (!this.ended.aborted) this.timer = setTimeout(step, delayMs);
  }
}
