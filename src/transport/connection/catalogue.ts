import { Signal } from '../../util/signals.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import type { Listing } from '../types.js';
import { type CacheTimes } from './cache-times.js';
import { sleep } from '../../util/async.js';

/** `use` takes a fresh cached list; `user` asks the server, throttled; the others ask it at once. */
export type RefreshReason = 'use' | 'user' | 'forced' | 'list-changed' | 'connected';

export interface CatalogueState<T> extends Listing<T> {
  activity: 'idle' | 'throttled' | 'updating';
  /** Absent until the first listing has arrived. */
  fetchedAt?: number;
  error?: unknown;
}

export interface Refreshed {
  reason: RefreshReason;
  usedCache: boolean;
  throttled: boolean;
}

const RETRY_DELAYS_MS = [250, 1000];

/** One cached list of one server. Each target has its own, so targets with different headers never share a cache. */
export class Catalogue<T> extends Signal<CatalogueState<T>> {
  private requestedAt = -Infinity;
  private generation = 0;
  private inFlight?: Promise<T[]>;
  private waiting?: Promise<T[]>;
  /** A throttled refresh has been asked for since the last request went out. */
  private isPending = false;

  constructor(
    private readonly list: () => Promise<Listing<T>>,
    private readonly times: () => CacheTimes,
    private readonly onRefresh: (refreshed: Refreshed) => void,
  ) {
    super({ items: [], faults: [], activity: 'idle' });
  }

  /** Whether anyone has asked for this list. */
  get isWanted(): boolean {
    return this.generation > 0;
  }

  get(reason: RefreshReason = 'use'): Promise<T[]> {
    const { listTtlMs, refreshThrottleMs } = this.times();
    const { items, fetchedAt = -Infinity, ttlMs = listTtlMs, error } = this.value;
    if (reason === 'use' && this.inFlight) return this.inFlight;
    const usedCache = reason === 'use' && !error && Date.now() - fetchedAt < ttlMs;
    const wait = reason === 'user' ? this.requestedAt + refreshThrottleMs - Date.now() : 0;
    this.onRefresh({ reason, usedCache, throttled: wait > 0 });
    if (usedCache) return Promise.resolve(items);
    if (wait <= 0) return this.fetch();
    this.isPending = true;
    this.value = { ...this.value, activity: 'throttled' };
    return (this.waiting ??= sleep(wait).then(() => {
      this.waiting = undefined;
      return this.isPending ? this.fetch() : (this.inFlight ?? this.value.items);
    }));
  }

  private fetch(): Promise<T[]> {
    const generation = ++this.generation;
    this.requestedAt = Date.now();
    this.isPending = false;
    this.value = { ...this.value, activity: 'updating' };
    const finish = (state: Partial<CatalogueState<T>>): void => {
      // An answer that a newer request has overtaken must not replace that one's.
      if (generation !== this.generation) return;
      this.inFlight = undefined;
      this.value = { ...this.value, ...state, activity: this.isPending ? 'throttled' : 'idle' };
    };
    return (this.inFlight = this.listWithRetries().then(
      ({ items, faults, ttlMs }) => {
        finish({ items, faults, ttlMs, fetchedAt: Date.now(), error: undefined });
        return items;
      },
      (error: unknown) => {
        finish({ error });
        throw error;
      },
    ));
  }

  private async listWithRetries(): Promise<Listing<T>> {
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await this.list();
      } catch (error) {
        if (!(error instanceof ConnectionError && error.transient)) throw error;
        await sleep(delay);
      }
    }
    return this.list();
  }
}
