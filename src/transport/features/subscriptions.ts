import type { Client, McpSubscription, SubscriptionFilter } from '@modelcontextprotocol/client';
import { ConnectionError } from '../../model/servers/connection-error.js';
import type { JsonObject } from '../../util/json/json.js';
import { httpStatusOf, isRefusal } from '../connection/failures.js';

const LISTS = ['tools', 'prompts', 'resources'] as const;
const ACKNOWLEDGE_TIMEOUT_MS = 10_000;
const REOPEN_MS = { first: 1000, longest: 60_000 };
/** A stream that lasted this long was no quick failure, so the backoff starts again. */
const STABLE_MS = 10_000;

type Unsubscribe = () => Promise<void>;

export interface SubscriptionEvents {
  request(method: string, params: JsonObject): Promise<unknown>;
  notify(method: string, params: JsonObject): void;
  note(text: string, error?: unknown): void;
}

/** Subscribes to a server's change notifications, in the way that its protocol revision requires. */
export class Subscriptions {
  /** Older revisions keep one subscription per URI, however many views follow it. */
  private readonly followers = new Map<string, Set<object>>();

  constructor(
    private readonly client: Client,
    private readonly closed: AbortSignal,
    private readonly events: SubscriptionEvents,
  ) {}

  /** Older revisions announce list changes unasked. */
  async followLists(): Promise<void> {
    const lists = LISTS.filter((list) => this.client.getServerCapabilities()?.[list]?.listChanged);
    if (this.client.getProtocolEra() !== 'modern' || !lists.length) return;
    await this.listen(Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])), () => {
      for (const list of lists) this.events.notify(`notifications/${list}/list_changed`, {});
    });
  }

  async followResource(uri: string): Promise<Unsubscribe> {
    if (this.client.getProtocolEra() !== 'modern') return this.subscribe(uri);
    const [honored, stop] = await this.listen({ resourceSubscriptions: [uri] }, () =>
      this.events.notify('notifications/resources/updated', { uri }),
    );
    if (honored.resourceSubscriptions?.includes(uri)) return stop;
    await stop();
    throw new ConnectionError('invalid-response', 'The server does not send updates for this resource.');
  }

  /**
   * Keeps a 2026-07-28 notification stream open: proxies and restarts end it, and the SDK does not open it again.
   * Gives the part of the filter that the server agreed to, or all of it while the server is too busy to say.
   */
  private async listen(filter: SubscriptionFilter, onReopened: () => void): Promise<[SubscriptionFilter, Unsubscribe]> {
    const { client, closed, events } = this;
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
        if (stream && isWanted()) onReopened();
      }, delayMs);
      delayMs = Math.min(delayMs * 2, REOPEN_MS.longest);
    }

    /** Throws only a refusal that a retry would not fix. */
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

    async function stop(): Promise<void> {
      stopped = true;
      clearTimeout(timer);
      await stream?.close();
    }

    await open();
    return [stream?.honoredFilter ?? filter, stop];
  }

  private async subscribe(uri: string): Promise<Unsubscribe> {
    const follower = {};
    const followers = this.followers.get(uri) ?? new Set();
    this.followers.set(uri, followers.add(follower));
    try {
      await this.events.request('resources/subscribe', { uri });
    } catch (error) {
      followers.delete(follower);
      throw error;
    }
    return async () => {
      if (!followers.delete(follower) || followers.size || this.closed.aborted) return;
      await this.events.request('resources/unsubscribe', { uri });
    };
  }
}
