import type { HistorySource } from '../../model/calls/history-source.js';
import type { Unsubscribe } from '../../util/emitter.js';
import type { Change } from '../reader.js';
import type { Store } from '../store.js';
import type { SourceSettings } from './backend.js';
import type { SourceHistory } from './source-history.js';

type AsyncMethods = Record<string | symbol, (...args: unknown[]) => unknown>;

/** A history that a host's backend owns. It can be used at once: each request waits for the code to load. */
export function openSource(source: HistorySource, store: Store, settings: SourceSettings): SourceHistory {
  const loaded = import('./source-history.js').then(({ SourceHistory }) => new SourceHistory(source, store, settings));
  const subscribe = (listener: (change: Change) => void): Unsubscribe => {
    const subscribed = loaded.then((history) => history.subscribe(listener), settings.report);
    return () => void subscribed.then((stop) => stop?.()).catch(settings.report);
  };
  const later =
    (name: string | symbol) =>
    async (...args: unknown[]): Promise<unknown> =>
      ((await loaded) as unknown as AsyncMethods)[name]?.(...args);
  return new Proxy({} as SourceHistory, { get: (_, name) => (name === 'subscribe' ? subscribe : later(name)) });
}
