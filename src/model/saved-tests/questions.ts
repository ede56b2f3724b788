import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, roundNumbers } from '../../util/json/json.js';
import { rootUri } from '../servers/roots.js';

/** Answers a server's `elicitation/create`, `sampling/createMessage` or `roots/list`. Rejects to refuse. */
export type Answerer = (question: { method: string; params: JsonObject }) => Promise<JsonObject>;

export const ROOTS_HINT = 'The server asked for roots, and the test offers none. Give it some, as in "roots": ["."].';

function howToAnswer(method: string, { mode, requestedSchema }: JsonObject): string {
  if (method !== 'elicitation/create') {
    return '{"role": "assistant", "model": "test", "content": {"type": "text", "text": "…"}}';
  }
  if (mode === 'url') return '{"action": "accept"}';
  const fields = isObject(requestedSchema) && isObject(requestedSchema.properties) ? requestedSchema.properties : {};
  const content = Object.keys(fields).map((key) => `${JSON.stringify(key)}: …`);
  return `{"action": "accept", "content": {${oneLine(content.join(', '), 200)}}}`;
}

/** The server's questions during one step. */
export class StepQuestions {
  /** Why a question could not be answered. */
  unanswered?: string;
  wantedRoots = false;
  private asked = 0;
  private readonly stuck = new AbortController();
  /** Aborts when the call cannot go on. */
  readonly signal = this.stuck.signal;

  /** @param fill Makes an answer ready for the form that was asked for. */
  constructor(
    private readonly answers: JsonObject[],
    private readonly fill = (answer: JsonObject, _formSchema: unknown): JsonObject => answer,
  ) {}

  answer(method: string, params: JsonObject): JsonObject {
    const isElicitation = method === 'elicitation/create';
    const answer = this.answers[this.asked++];
    if (answer && isElicitation === 'action' in answer)
      return roundNumbers(this.fill(answer, params.requestedSchema)) as JsonObject;
    if (answer?.action === 'decline' || answer?.action === 'cancel') throw new Error('The test declined.');
    const question = isElicitation ? `"${oneLine(String(params.message), 200)}"` : "for a model's reply";
    const fault = answer ? `answer ${this.asked} is of another kind` : `the step has no answer ${this.asked}`;
    const example = `"answers": [${this.asked > 1 ? '…, ' : ''}${howToAnswer(method, params)}]`;
    this.unanswered ??= `The server asked ${question}, and ${fault}. Give the step ${example}, or {"action": "decline"} there.`;
    // A URL may also come with an error that has already ended the call, and that a test can expect.
    if (params.mode !== 'url') this.stuck.abort();
    return refusal(method);
  }
}

function refusal(method: string): JsonObject {
  if (method === 'elicitation/create') return { action: 'cancel' };
  throw new Error('The test has no answer.');
}

/** Answers for a test, in the user's place. A server may ask for roots at any time, and the rest only during a step. */
export class RunQuestions {
  roots?: string[];
  step?: StepQuestions;

  constructor(private readonly projectUri?: string) {}

  /** Throws for a relative root, if the project's own path is not known. */
  offer(roots: string[] | undefined): void {
    this.roots = roots?.map((root) => rootUri(root, this.projectUri));
  }

  readonly ask: Answerer = async ({ method, params }) => {
    if (method !== 'roots/list') return this.step?.answer(method, params) ?? refusal(method);
    if (this.roots) return { roots: this.roots.map((uri) => ({ uri })) };
    if (this.step) this.step.wantedRoots = true;
    throw new Error('The test offers no roots.');
  };
}
