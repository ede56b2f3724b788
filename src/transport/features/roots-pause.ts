import type { Outcome } from '../../model/types.js';
import type { Ask } from './questions.js';

/** No message says that a server has taken its roots in. */
const TAKING_MS = 100;
/** Longer than this, the answer is a person's, and the call does not wait for it. */
const LONGEST_MS = 500;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Many servers ask for roots as they start, and serve a call that follows the answer at once without them. */
export class RootsPause {
  private pause?: Promise<unknown>;
  private isEarly = true;

  follow(ask: Ask): Ask {
    return (question) => {
      const answer = ask(question);
      if (question.method === 'roots/list' && this.isEarly) {
        const taken = answer.then(
          () => sleep(TAKING_MS),
          () => {}, // A refusal leaves nothing to take in.
        );
        this.pause = Promise.race([taken, sleep(LONGEST_MS)]).then(() => (this.pause = undefined));
      }
      return answer;
    };
  }

  /** Makes a call after the pause, which is no part of its duration. */
  async before(call: () => Promise<Outcome>): Promise<Outcome> {
    this.isEarly = false;
    if (!this.pause) return call();
    await this.pause;
    const sentAt = performance.now();
    const outcome = await call();
    return { ...outcome, durationMs: outcome.durationMs ?? Math.round(performance.now() - sentAt) };
  }
}
