import type { Exchange } from '../wire/wire.js';
import type { Deadline } from './deadline.js';

/** The requests for which a server does work of its own, and so may need the user. */
const MAY_ASK = ['tools/call', 'tasks/result', 'prompts/get', 'resources/read'];

export interface OpenRequest {
  method: string;
  exchange: Exchange;
  deadline: Deadline;
}

interface OpenQuestion {
  /** The requests that it may belong to, the likeliest last. */
  candidates: OpenRequest[];
  abandon: AbortController;
  resume?(): void;
}

/**
 * Which request each open question belongs to. On 2026-07-28 the messages say so. Older revisions do not, so
 * there it is the newest call that has no question yet, and the one before that if this call ends first.
 */
export class QuestionOwners {
  private readonly requests = new Set<OpenRequest>();
  private readonly questions = new Set<OpenQuestion>();

  add(request: OpenRequest): void {
    this.requests.add(request);
  }

  /** Older servers seldom withdraw the questions of a request that was cancelled or timed out. */
  remove(request: OpenRequest, wasAbandoned: boolean): void {
    if (!this.requests.delete(request)) return;
    for (const question of this.questions) {
      const isOwner = question.candidates.at(-1) === request;
      question.candidates = question.candidates.filter((other) => other !== request);
      if (wasAbandoned && (isOwner || !this.requests.size)) question.abandon.abort();
      else if (isOwner) question.resume = question.candidates.at(-1)?.deadline.pause();
    }
  }

  /** Registers a question. Without an owner, it is abandoned only with the last open request. */
  open(hasOwner: boolean): { abandoned: AbortSignal; end(): void } {
    const question: OpenQuestion = { candidates: hasOwner ? this.candidates() : [], abandon: new AbortController() };
    question.resume = question.candidates.at(-1)?.deadline.pause();
    this.questions.add(question);
    return {
      abandoned: question.abandon.signal,
      end: () => {
        this.questions.delete(question);
        question.resume?.();
      },
    };
  }

  private candidates(): OpenRequest[] {
    const open = [...this.requests];
    const groups = [
      open.filter(({ exchange }) => exchange.isAsking),
      open.filter(({ method }) => MAY_ASK.includes(method)),
      open,
    ];
    const owners = new Set([...this.questions].map(({ candidates }) => candidates.at(-1)));
    const likely = groups.find((group) => group.length) ?? [];
    return likely.sort((a, b) => Number(owners.has(b)) - Number(owners.has(a)));
  }
}
