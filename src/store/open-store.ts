import { startHousekeeping } from './housekeeping.js';
import { Database } from './idb/database.js';
import { storeOf } from './idb/idb-store.js';
import type { Retention, Store } from './store.js';

export interface StoreSettings {
  /** The limits that this page sets. They may change while the store is open. */
  retention(): Partial<Retention>;
  /** Called when background work fails. */
  report(error: unknown): void;
  /** Called with a message if the browser denies the page storage. */
  onLimited(limitation: string): void;
  inMemory?: boolean;
}

/** Opens a store and starts its background work. It can be used at once: requests wait for the database. */
export function openStore(name: string, { retention, report, onLimited, inMemory }: StoreSettings): Store {
  const store = storeOf(new Database(name, report, onLimited, inMemory));
  startHousekeeping(store, retention, report);
  return store;
}
