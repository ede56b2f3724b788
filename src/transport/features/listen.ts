import type { Client, McpSubscription, SubscriptionFilter } from '@modelcontextprotocol/client';

const ACKNOWLEDGE_TIMEOUT_MS = 10_000;
const REOPEN_DELAY_MS = 1000;

export interface ListenEvents {
  /** The stream is back, and whatever was sent in between is missed. */
  reopened(): void;
  /** The stream ended and cannot be opened again. */
  failed(error: unknown): void;
}

export interface Listening {
  /** The part of the filter that the server agreed to. */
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
  const open = (): Promise<McpSubscription> => client.listen(filter, { timeout: ACKNOWLEDGE_TIMEOUT_MS });
  let stream = await open();
  let stopped = false;
  const isWanted = (): boolean => !stopped && !closed.aborted;

  async function keepOpen(): Promise<void> {
    while ((await stream.closed) !== 'local' && isWanted()) {
      await new Promise((resume) => setTimeout(resume, REOPEN_DELAY_MS));
      if (!isWanted()) return;
      stream = await open();
      if (!isWanted()) return stream.close();
      events.reopened();
    }
  }
  keepOpen().catch((error: unknown) => isWanted() && events.failed(error));

  return {
    honored: stream.honoredFilter,
    stop() {
      stopped = true;
      return stream.close();
    },
  };
}
