import { type IDBPDatabase, openDB } from 'idb';
import { messageOf } from '../../util/errors.js';
import { upgrade, UPGRADES } from '../migrations/steps.js';
import type { Upgrading } from '../migrations/upgrade.js';
import type { Schema, WriteTransaction } from './schema.js';

/** A tab that is only finishing a write blocks an upgrade too, for a moment. */
const BLOCKED_WARNING_MS = 5000;

const nameOf = (error: unknown): string | undefined => (error as Error | undefined)?.name;

function explain(error: unknown): unknown {
  if (nameOf(error) !== 'QuotaExceededError') return error;
  const message = 'Browser storage is full, so this was not saved. Clear some history or free disk space.';
  return new Error(message, { cause: error });
}

/** All of `work` is saved or none of it. */
export async function runTransaction<T>(tx: WriteTransaction | Upgrading, work: () => Promise<T>): Promise<T> {
  let isOver = false;
  const [outcome, commit] = await Promise.allSettled([
    work().catch((error: unknown) => {
      if (!isOver && !tx.error && (tx.mode as IDBTransactionMode) !== 'readonly') tx.abort();
      throw error;
    }),
    tx.done.finally(() => (isOver = true)),
  ]);
  if (outcome.status === 'rejected') throw explain(tx.error ?? outcome.reason);
  if (commit.status === 'rejected') throw explain(commit.reason);
  return outcome.value;
}

/** A history is there, but cannot be opened. It must not be touched, nor hidden behind an empty one. */
export class UnopenedStoreError extends Error {}

export interface ConnectionEvents {
  /** Another tab still has the older version open. */
  blocked(): void;
  /** Another tab's upgrade, or the browser, closed the database. */
  closed(reason: Error): void;
}

/** Opens the database, and upgrades it if it is older. */
export async function openIndexedDb(name: string, events: ConnectionEvents): Promise<IDBPDatabase<Schema>> {
  let isUpgrading = false;
  let stepError: unknown;
  let waiting: ReturnType<typeof setTimeout> | undefined;
  const db = await openDB<Schema>(name, UPGRADES.length, {
    upgrade(upgrading, from, _to, tx) {
      clearTimeout(waiting);
      isUpgrading = from > 0;
      runTransaction(tx, () => upgrade(upgrading, tx, from)).catch((error: unknown) => (stepError = error));
    },
    blocked: () => (waiting = setTimeout(events.blocked, BLOCKED_WARNING_MS)),
    blocking() {
      db.close();
      events.closed(new Error('Another tab upgraded or removed the history. Reload this page to go on.'));
    },
    terminated: () =>
      events.closed(new Error('The browser closed the history, perhaps to clear site data. Reload this page.')),
  }).catch((cause: unknown) => {
    if (nameOf(cause) === 'VersionError') {
      throw new UnopenedStoreError('This history was saved by a newer mcp-inspector-elements. Upgrade to open it.', {
        cause,
      });
    }
    if (!isUpgrading) throw cause;
    const reason = messageOf(stepError ?? cause);
    throw new UnopenedStoreError(
      `The history could not be upgraded, and is unchanged. Reload to try again. ${reason}`,
      {
        cause,
      },
    );
  });
  return db;
}
