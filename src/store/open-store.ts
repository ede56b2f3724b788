import { startHousekeeping } from './housekeeping.js';
import { Database } from './idb/database.js';
import { storeOf } from './idb/idb-store.js';
import type { Retention, Store } from './store.js';
import { clearWebStorage } from './web-storage.js';

export interface StoreSettings {
  /** The limits that this page sets. They may change while the store is open. */
  retention(): Partial<Retention>;
  /** Called when background work fails. */
  report(error: unknown): void;
  /** Called with a message if the browser denies the page storage. */
  onLimited(limitation: string): void;
  inMemory?: boolean;
  /** Stops the background work. */
  signal?: AbortSignal;
}

/** Opens a store and starts its background work. It can be used at once: requests wait for the database. */
export function openStore(name: string, { retention, report, onLimited, inMemory, signal }: StoreSettings): Store {
  const store = storeOf(new Database(name, report, onLimited, inMemory));
  startHousekeeping(store, retention, report, signal);
  return store;
}

/** Erases what earlier visits left on the disk under this name, without showing it, and creates no database. */
export async function eraseFromDisk(name: string, report: (error: unknown) => void): Promise<void> {
  try {
    await clearWebStorage(name);
    if (!(await indexedDB.databases()).some((one) => one.name === `mcp-inspector:${name}`)) return;
  } catch (error) {
    // A page that is denied storage has none to clear.
    if ((error as Error).name === 'SecurityError') return;
    throw error;
  }
  const db = new Database(name, report, report);
  await storeOf(db).erase();
  await db.close();
}
