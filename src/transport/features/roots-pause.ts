import type { Outcome } from '../../model/types.js';
import type { Ask } from './questions.js';
import { sleep, untilAborted } from '../../util/async.js';

/** No message says that a server has applied its roots, so it gets this many pings, each after a short wait. */
const PINGS = 4;
const PING_DELAY_MS = 25;
/** An answer that takes longer comes from a person, and the call does not wait for it. */
const LONGEST_ANSWER_MS = 500;

/** Many servers ask for roots as they start, and serve a call that follows the answer at once without them. */
export class RootsPause {
  private pause?: Promise<unknown>;
  private isBeforeFirstCall = true;

  /** @param ping Says whether the server answered. */
  constructor(private readonly ping: () => Promise<boolean>) {}

  follow(ask: Ask): Ask {
    return (question) => {
      const answer = ask(question);
      if (question.method === 'roots/list' && this.isBeforeFirstCall)
        this.pause = this.untilApplied(answer).then(() => (this.pause = undefined));
      return answer;
    };
  }

  /** Makes a call after the pause, which is no part of its duration. */
  async before(call: () => Promise<Outcome>, signal?: AbortSignal): Promise<Outcome> {
    this.isBeforeFirstCall = false;
    if (!this.pause || signal?.aborted) return call();
    // The call itself reports that it was cancelled.
    await Promise.allSettled([untilAborted(this.pause, signal)]);
    const sentAt = performance.now();
    const outcome = await call();
    return { ...outcome, durationMs: outcome.durationMs ?? Math.round(performance.now() - sentAt) };
  }

  private async untilApplied(answer: Promise<unknown>): Promise<void> {
    // A refusal leaves nothing to apply.
    if (!(await Promise.race([answer.catch(() => {}), sleep(LONGEST_ANSWER_MS)]))) return;
    // A timer alone would run out while a busy machine keeps the server from even reading the answer.
    for (let ping = 0; ping < PINGS; ping++) {
      await sleep(PING_DELAY_MS);
      if (!(await this.ping())) return;
    }
  }
}
