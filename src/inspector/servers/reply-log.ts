import { markedSecrets } from '../../model/secrets/marked-inputs.js';
import type { Replies } from '../../model/servers/replies.js';
import type { ServerRequest } from '../../transport/types.js';
import type { JsonObject } from '../../util/json/json.js';
import { asDeclined } from '../../model/calls/outcome.js';
import type { Outcome } from '../../model/types.js';

type Ask = (request: ServerRequest) => Promise<JsonObject>;

const DECLINED = "Declined: the server asked for a model's reply, and got none.";

/** What the user answered one server, so that a test can answer the same. */
export class ReplyLog {
  private roots: Replies['roots'];
  private responder?: Ask;
  /** A question does not say which call it belongs to, so each running call keeps the answer. */
  private readonly running = new Set<Required<Pick<Replies, 'answers' | 'secrets'>> & { wasRefused?: boolean }>();

  async ask(request: ServerRequest, askUser: Ask): Promise<JsonObject> {
    if (this.responder) return this.responder(request);
    let answer: JsonObject | undefined;
    try {
      return (answer = await askUser(request));
    } finally {
      if (request.method === 'roots/list')
        this.roots = (answer?.roots as { uri: string }[] | undefined)?.map(({ uri }) => uri) ?? null;
      else {
        for (const kept of this.running) {
          const { answers, secrets } = kept;
          kept.wasRefused ||= !answer && !request.signal.aborted;
          answers.push(answer ?? { action: 'decline' });
          secrets.push(...markedSecrets(answer?.content, request.params.requestedSchema));
        }
      }
    }
  }

  /** Adds the replies to a call's outcome. The roots may be from before it, since many servers ask only once. */
  async recordDuring(call: () => Promise<Outcome>): Promise<Outcome & { replies?: Replies }> {
    const kept = { answers: [], secrets: [], wasRefused: false };
    const { answers, secrets } = kept;
    this.running.add(kept);
    const ended = await call().finally(() => this.running.delete(kept));
    const outcome =
      kept.wasRefused && ended.failure === 'protocol-error' ? { ...asDeclined(ended), warning: DECLINED } : ended;
    const replies = {
      ...(this.roots !== undefined && { roots: this.roots }),
      ...(answers.length > 0 && { answers }),
      ...(secrets.length > 0 && { secrets }),
    };
    return Object.keys(replies).length ? { ...outcome, replies } : outcome;
  }

  /** Lets `responder` answer in the user's place while a call runs. */
  answering<T>(responder: Ask, call: () => Promise<T>): Promise<T> {
    this.responder = responder;
    return call().finally(() => this.responder === responder && (this.responder = undefined));
  }
}
