import { existsSync } from 'node:fs';
import { oneLine } from '../../../util/format.js';
import type { Answerer } from '../../../model/saved-tests/questions.js';
import type { Replies } from '../../../model/servers/replies.js';

const ASK_THE_USER = 'Ask the user to press Rerun on the flag';

/** Answers a server as it was answered for a record. Where that cannot be done, a difference would prove nothing. */
export class RerunQuestions {
  /** Why the rerun is no repeat of the record's call, and what to do about it. */
  obstacle?: string;
  /** What the server was given. */
  replies?: Replies;
  private readonly stuck = new AbortController();
  /** Aborts once there is an obstacle. */
  readonly signal = this.stuck.signal;

  constructor(private readonly roots: Replies['roots']) {}

  readonly ask: Answerer = async ({ method, params }) => {
    if (method === 'roots/list') return { roots: this.share().map((uri) => ({ uri })) };
    const question =
      method === 'elicitation/create' ? `"${oneLine(String(params.message), 200)}"` : "for a model's reply";
    return this.stop(
      `The server asked ${question}, which a person has to answer. ${ASK_THE_USER}, or use run_test with "answers".`,
    );
  };

  private share(): string[] {
    const { roots } = this;
    const advice = `${ASK_THE_USER}, which records their roots, or use run_test with "roots".`;
    if (roots === undefined)
      return this.stop(`The server asked for roots, and the record does not say which it had. ${advice}`);
    const missing = roots?.find((uri) => !URL.canParse(uri) || !existsSync(new URL(uri)));
    if (missing !== undefined)
      return this.stop(`The record's root ${oneLine(missing, 200)} is not on this machine. ${advice}`);
    this.replies = { roots };
    if (!roots) throw new Error('The user shared no roots.');
    return roots;
  }

  private stop(obstacle: string): never {
    this.obstacle ??= obstacle;
    this.stuck.abort();
    throw new Error('Nobody is there to answer.');
  }
}
