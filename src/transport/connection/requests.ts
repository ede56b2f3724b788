import type { Client, StandardSchemaV1 } from '@modelcontextprotocol/client';
import { failed, type Reply } from '../../model/calls/outcome.js';
import type { Redact } from '../../model/servers/redact.js';
import type { Outcome } from '../../model/types.js';
import type { JsonObject } from '../../util/json/json.js';
import { QuestionOwners } from './question-owners.js';
import { type Deadlines, LONGEST_TIMER_MS } from './deadline.js';
import { sendFailure } from './failures.js';
import { type Ask, waitForVisits } from '../features/questions.js';
import type { Progress, RequestOptions } from '../types.js';
import { EXCHANGE, type Exchange, type Wire } from '../wire/wire.js';

export const DEFAULT_TIMEOUT_MS = 60_000;

const anyResult: StandardSchemaV1 = {
  '~standard': { version: 1, vendor: 'mcp-inspector-elements', validate: (value) => ({ value }) },
};

/** The server's reply, or the reason why there is none. */
export type Answer = { reply: Reply } | { outcome: Outcome };

export type Extras = Pick<Exchange, 'headers' | 'extensions' | 'isQuiet'>;

/** The requests in flight on one connection. Each one ends, whatever the server does. */
export class Requests {
  readonly owners = new QuestionOwners();
  ask?: Ask;
  private readonly open = new Set<Exchange>();
  private ending?: Outcome;

  constructor(
    private readonly client: Client,
    private readonly wire: Wire,
    private readonly deadlines: Deadlines,
    private readonly redact: Redact,
  ) {}

  send(method: string, params: JsonObject, options: RequestOptions, extras?: Extras): Promise<Answer> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, onProgress } = options;
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve({ outcome: { status: 'cancelled' } });
      if (this.ending) return resolve({ outcome: this.ending });
      const sdkRequest = new AbortController();
      const settle = (answer: Answer): void => {
        deadline.stop();
        stopListening?.();
        this.open.delete(exchange);
        this.owners.remove(request, false);
        this.wire.forget(exchange);
        signal?.removeEventListener('abort', cancel);
        resolve(answer);
      };
      const abandon = (outcome: Outcome): void => {
        this.owners.remove(request, true);
        settle({ outcome });
        sdkRequest.abort(outcome.error?.message ?? 'Cancelled by the user');
      };
      const cancel = (): void => abandon({ status: 'cancelled' });
      const progress = (report: Progress): void => {
        deadline.restart();
        onProgress?.(report);
      };
      const deadline = this.deadlines.start(timeoutMs, (message) =>
        abandon(failed('timeout', message + (exchange.hint ?? ''))),
      );
      const stopListening = options.keepAlive?.subscribe(() => deadline.restart());
      const isCall = method === 'tools/call' || method === 'tasks/result';
      const exchange: Exchange = {
        ...extras,
        exact: isCall || method === 'tasks/get',
        beforeRetry: this.ask && waitForVisits(this.ask, sdkRequest.signal, cancel),
        progress: isCall || onProgress ? progress : undefined,
        reply: (reply) => settle({ reply }),
        fail: abandon,
      };
      signal?.addEventListener('abort', cancel);
      const request = { method, exchange, deadline };
      this.open.add(exchange);
      this.owners.add(request);
      this.client
        .request({ method, params: { ...params, [EXCHANGE]: exchange } }, anyResult, {
          signal: sdkRequest.signal,
          timeout: LONGEST_TIMER_MS,
        })
        .catch((error: unknown) => {
          if (this.open.has(exchange)) settle({ outcome: sendFailure(error, this.redact) });
        });
    });
  }

  /** Ends the open requests, and any later ones, with the reason why the connection is gone. */
  failAll(reason: string): void {
    this.ending = failed('connection-lost', reason);
    for (const exchange of [...this.open]) exchange.fail(this.ending);
  }
}
