import type { Client, StandardSchemaV1 } from '@modelcontextprotocol/client';
import { failed, type Reply } from '../model/outcome.js';
import type { Redact } from '../model/redact.js';
import type { JsonObject, Outcome } from '../model/types.js';
import { Deadline, LONGEST_TIMER_MS } from './deadline.js';
import { sendFailure } from './failures.js';
import type { RequestOptions } from './types.js';
import { EXCHANGE, type Exchange, type Wire } from './wire.js';

export const DEFAULT_TIMEOUT_MS = 60_000;

const anyResult: StandardSchemaV1 = {
  '~standard': { version: 1, vendor: 'mcp-inspector-elements', validate: (value) => ({ value }) },
};

/** The server's reply, or what happened in its place. */
export type Answer = { reply: Reply } | { outcome: Outcome };

/** The requests in flight on one connection. Each one ends, whatever the server does. */
export class Requests {
  private readonly open = new Map<Deadline, (outcome: Outcome) => void>();
  private questions = 0;

  constructor(
    private readonly client: Client,
    private readonly wire: Wire,
    private readonly redact: Redact,
  ) {}

  send(method: string, params: JsonObject, options: RequestOptions, headers?: Record<string, string>): Promise<Answer> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, onProgress } = options;
    return new Promise((resolve) => {
      const sdkRequest = new AbortController();
      const settle = (answer: Answer): void => {
        deadline.pause();
        this.open.delete(deadline);
        this.wire.forget(exchange);
        signal?.removeEventListener('abort', cancel);
        resolve(answer);
      };
      const giveUp = (outcome: Outcome): void => {
        settle({ outcome });
        sdkRequest.abort(outcome.error?.message ?? 'Cancelled by the user');
      };
      const cancel = (): void => giveUp({ status: 'cancelled' });
      const deadline = new Deadline(timeoutMs, (message) => giveUp(failed('timeout', message)));
      const exchange: Exchange = {
        headers,
        exact: method === 'tools/call',
        reply: (reply) => settle({ reply }),
        streamEnded: () => giveUp(failed('connection-lost', 'The server closed the response stream without a result.')),
      };
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      this.open.set(deadline, (outcome) => settle({ outcome }));
      const restart = (): void => void (this.questions || deadline.restart());
      restart();
      this.client
        .request({ method, params: { ...params, [EXCHANGE]: exchange } }, anyResult, {
          signal: sdkRequest.signal,
          timeout: LONGEST_TIMER_MS,
          onprogress: exchange.exact
            ? (progress) => {
                if (this.open.has(deadline)) restart();
                onProgress?.(progress);
              }
            : undefined,
        })
        .catch((error: unknown) => {
          if (this.open.has(deadline)) settle({ outcome: sendFailure(error, this.redact) });
        });
    });
  }

  /** Stops every clock while the user answers: older revisions do not say which call a question belongs to. */
  async whileAsking<T>(ask: () => Promise<T>): Promise<T> {
    this.questions++;
    for (const deadline of this.open.keys()) deadline.pause();
    try {
      return await ask();
    } finally {
      if (--this.questions === 0) for (const deadline of this.open.keys()) deadline.restart();
    }
  }

  failAll(reason: string): void {
    for (const fail of [...this.open.values()]) fail(failed('connection-lost', reason));
  }
}
