import type { Outcome } from '../../model/types.js';
import type { Traffic } from '../types.js';
import { CallLogs, LATE_STDERR_MS, logMessageOf } from '../wire/call-logs.js';
import { sleep } from '../../util/async.js';

/** Every call pays this wait, so it is only long enough for what was written along with the reply. */
const AFTER_SUCCESS_MS = 10;

function waitAfter({ status, failure }: Outcome): number {
  if (status === 'failed') return failure === 'connection-lost' ? 0 : LATE_STDERR_MS;
  // A hidden page's timers take a second.
  const isHidden = (globalThis as { document?: { hidden: boolean } }).document?.hidden;
  return status === 'completed' && !isHidden ? AFTER_SUCCESS_MS : 0;
}

/** Attaches to each call the stderr and log messages that its server sent while it ran. */
export class ConnectionLogs {
  /** On other links, `stderr` lines are the host's own. */
  hasStderr = false;
  private readonly logs = new CallLogs();

  add(traffic: Traffic): void {
    if (traffic.kind === 'received') this.logs.addMessage(logMessageOf(traffic.message));
    else if (traffic.kind === 'stderr' && this.hasStderr) this.logs.addStderr(traffic.text);
  }

  async during(call: () => Promise<Outcome>, isHurried = false): Promise<Outcome> {
    const log = this.logs.start();
    try {
      const sentAt = performance.now();
      let outcome = await call();
      log.isRunning = false;
      const wait = this.hasStderr && !(isHurried && outcome.status === 'completed') ? waitAfter(outcome) : 0;
      if (wait) {
        outcome = { ...outcome, durationMs: Math.round(performance.now() - sentAt) };
        // In two halves, since on a busy thread one timer can fire before the pipe is read again.
        for (const half of [wait / 2, wait / 2]) await sleep(half);
      }
      const logs = log.text;
      return logs ? { ...outcome, logs } : outcome;
    } finally {
      this.logs.end(log);
    }
  }
}
