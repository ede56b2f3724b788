import type { Exchange } from '../wire/wire.js';
import type { Clock } from './deadline.js';

/** The requests for which a server does work of its own, and so may need the user. */
const MAY_ASK = ['tools/call', 'tasks/result', 'prompts/get', 'resources/read'];

export interface OpenRequest {
  method: string;
  exchange: Exchange;
  clock: Clock;
}

interface OpenQuestion {
  /** The requests that it may belong to, the likeliest last. */
  suspects: OpenRequest[];
  interest: AbortController;
  release?(): void;
}

/**
 * Which request each open question belongs to. On 2026-07-28 the wire tells. Older revisions do not, so there it is the
 * newest call that has no question yet, and the one before that if this call ends with the question still open.
 */
export class Askers {
  private readonly requests = new Set<OpenRequest>();
  private readonly questions = new Set<OpenQuestion>();

  add(request: OpenRequest): void {
    this.requests.add(request);
  }

  /** Older servers seldom withdraw the questions of a request that was given up. */
  remove(request: OpenRequest, wasGivenUp: boolean): void {
    if (!this.requests.delete(request)) return;
    for (const question of this.questions) {
      const isOwner = question.suspects.at(-1) === request;
      question.suspects = question.suspects.filter((other) => other !== request);
      if (wasGivenUp && (isOwner || !this.requests.size)) question.interest.abort();
      else if (isOwner) question.release = question.suspects.at(-1)?.clock.hold();
    }
  }

  /** @param hasOwner If not, it is abandoned only with the last open request. */
  open(hasOwner: boolean): { abandoned: AbortSignal; end(): void } {
    const question: OpenQuestion = { suspects: hasOwner ? this.suspects() : [], interest: new AbortController() };
    question.release = question.suspects.at(-1)?.clock.hold();
    this.questions.add(question);
    return {
      abandoned: question.interest.signal,
      end: () => {
        this.questions.delete(question);
        question.release?.();
      },
    };
  }

  private suspects(): OpenRequest[] {
    const open = [...this.requests];
    const groups = [
      open.filter(({ exchange }) => exchange.isAsking),
      open.filter(({ method }) => MAY_ASK.includes(method)),
      open,
    ];
    const owners = new Set([...this.questions].map(({ suspects }) => suspects.at(-1)));
    const likely = groups.find((group) => group.length) ?? [];
    return likely.sort((a, b) => Number(owners.has(b)) - Number(owners.has(a)));
  }
}
