import type { ServerRequest } from '../../transport/types.js';
import type { JsonObject } from '../../util/json/json.js';
import { Demand, tracked } from '../../util/signals.js';
import { service } from '../service.js';

/** A server's request that waits for the user. */
export interface Question extends ServerRequest {
  server: string;
  answer(result: JsonObject): void;
  /** Answers with a JSON-RPC error. */
  refuse(reason: string): void;
}

/** The servers' open questions. One that no view can show is declined, since it would hold its call for ever. */
class Questions {
  @tracked open: Question[] = [];
  private canAnswer = false;
  /** A view that lets the user answer joins this while it renders. */
  readonly answering = new Demand(() => {
    this.canAnswer = true;
    return () => {
      this.canAnswer = false;
      for (const question of this.open) question.refuse('Nobody is there to answer.');
    };
  });

  async ask(server: string, request: ServerRequest): Promise<JsonObject> {
    if (!this.canAnswer) {
      if (request.method === 'elicitation/create') return { action: 'cancel' };
      throw new Error('Nobody is there to answer: the page shows no <mcp-tools>.');
    }
    let question: Question | undefined;
    try {
      return await new Promise((answer, reject) => {
        question = { ...request, server, answer, refuse: (reason) => reject(new Error(reason)) };
        request.signal.addEventListener('abort', () => reject(request.signal.reason));
        this.open = [...this.open, question];
      });
    } finally {
      this.open = this.open.filter((other) => other !== question);
    }
  }
}

export const questionsOf = service('questions', 'page', () => new Questions());
