import type { Client, SubscriptionFilter } from '@modelcontextprotocol/client';
import { ConnectionError } from '../../model/servers/connection-error.js';
import type { JsonObject } from '../../util/json/json.js';
import { listen, type Listening } from './listen.js';

const LISTS = ['tools', 'prompts', 'resources'] as const;

export type Unsubscribe = () => Promise<void>;

export interface SubscriptionEvents {
  request(method: string, params: JsonObject): Promise<unknown>;
  notify(method: string, params: JsonObject): void;
  note(text: string, error?: unknown): void;
}

/** Asks a server for change notices, in the way that its era wants. */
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
    const { honored, stop } = await this.listen({ resourceSubscriptions: [uri] }, () =>
      this.events.notify('notifications/resources/updated', { uri }),
    );
    if (honored.resourceSubscriptions?.includes(uri)) return stop;
    await stop();
    throw new ConnectionError('invalid-response', 'The server does not send updates for this resource.');
  }

  private listen(filter: SubscriptionFilter, reopened: () => void): Promise<Listening> {
    return listen(this.client, filter, this.closed, { reopened, note: this.events.note });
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
