import type { Client, McpSubscription, SubscriptionFilter } from '@modelcontextprotocol/client';
import { httpStatusOf, isRefusal } from '../connection/failures.js';

const ACKNOWLEDGE_TIMEOUT_MS = 10_000;
const REOPEN_MS = { first: 1000, longest: 60_000 };
/** A stream that lasted this long was no quick failure, so the backoff starts again. */
const STABLE_MS = 10_000;

export interface ListenEvents {
  /** The stream is back, and whatever was sent in between is missed. */
  reopened(): void;
  /** What became of the stream, and the error behind that if there is one. */
  note(text: string, error?: unknown): void;
}

export interface Listening {
  /** The part of the filter that the server agreed to, or all of it while the server is too busy to say. */
  honored: SubscriptionFilter;
  stop(): Promise<void>;
}

/** Keeps a 2026-07-28 notification stream open: proxies and restarts end it, and the SDK does not open it again. */
export async function listen(
  client: Client,
  filter: SubscriptionFilter,
  closed: AbortSignal,
  events: ListenEvents,
): Promise<Listening> {
  let stream: McpSubscription | undefined;
  let stopped = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let delayMs = REOPEN_MS.first;
  const isWanted = (): boolean => !stopped && !closed.aborted;
  closed.addEventListener('abort', () => clearTimeout(timer));

  function retry(error?: unknown): void {
    if (!isWanted()) return;
    if (error) events.note(`Change notices are interrupted, and asked for again in ${delayMs / 1000} s.`, error);
    timer = setTimeout(async () => {
      await open().catch((refusal: unknown) =>
        events.note('The server refuses change notices now. Refresh by hand.', refusal),
      );
      if (stream && isWanted()) events.reopened();
    }, delayMs);
    delayMs = Math.min(delayMs * 2, REOPEN_MS.longest);
  }

  /** Throws only a refusal that asking again would not mend. */
  async function open(): Promise<void> {
    stream = undefined;
    try {
      stream = await client.listen(filter, { timeout: ACKNOWLEDGE_TIMEOUT_MS });
    } catch (error) {
      const status = httpStatusOf(error);
      if (status ? status < 500 && status !== 408 && status !== 429 : isRefusal(error)) throw error;
      return retry(error);
    }
    if (!isWanted()) return stream.close();
    const openedAt = Date.now();
    void stream.closed.then((cause) => {
      if (Date.now() - openedAt > STABLE_MS) delayMs = REOPEN_MS.first;
      if (cause === 'graceful') events.note('The server ended its change notices. Refresh by hand, or reconnect.');
      else if (cause !== 'local') retry();
    });
  }

  await open();
  return {
    honored: stream?.honoredFilter ?? filter,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await stream?.close();
    },
  };
}
