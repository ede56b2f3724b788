import { openDB } from 'idb';
import { type Schema, STORES, type Transact, UPGRADES, type Writing } from './schema.js';

const nameOf = (error: unknown): string | undefined => (error as Error | undefined)?.name;

function explain(error: unknown): unknown {
  if (nameOf(error) !== 'QuotaExceededError') return error;
  const message = 'Browser storage is full, so this was not saved. Clear some history or free disk space.';
  return new Error(message, { cause: error });
}

async function settle<T>(tx: Writing, work: (tx: Writing) => Promise<T>): Promise<T> {
  let isOver = false;
  const [outcome, commit] = await Promise.allSettled([
    work(tx).catch((error: unknown) => {
      if (!isOver && !tx.error && tx.mode === 'readwrite') tx.abort();
      throw error;
    }),
    tx.done.finally(() => (isOver = true)),
  ]);
  if (outcome.status === 'rejected') throw explain(tx.error ?? outcome.reason);
  if (commit.status === 'rejected') throw explain(commit.reason);
  return outcome.value;
}

/** A store from a newer version. It must not be touched, nor hidden behind an empty one. */
export class NewerStoreError extends Error {}

/** Opens or upgrades the database. `report` hears when another tab's upgrade, or the browser, closes it. */
export async function openIndexedDb(name: string, report: (error: Error) => void): Promise<Transact> {
  let closed: Error | undefined;
  const close = (reason: string): void => report((closed = new Error(reason)));
  const db = await openDB<Schema>(name, UPGRADES.length, {
    upgrade: (upgrading, from) => UPGRADES.slice(from).forEach((step) => step(upgrading)),
    blocking() {
      db.close();
      close('Another tab upgraded or removed the history. Reload this page to go on.');
    },
    terminated: () => close('The browser closed the history, perhaps to clear site data. Reload this page.'),
  }).catch((cause: unknown) => {
    if (nameOf(cause) !== 'VersionError') throw cause;
    throw new NewerStoreError('This history was saved by a newer mcp-inspector-elements. Upgrade to open it.', {
      cause,
    });
  });
  return (mode, work) => (closed ? Promise.reject(closed) : settle(db.transaction(STORES, mode) as Writing, work));
}
