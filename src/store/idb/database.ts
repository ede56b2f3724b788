import type { IDBPDatabase } from 'idb';
import { features } from '../../features.js';
import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { type Change, changeOf } from '../reader.js';
import { openIndexedDb, runTransaction, UnopenedStoreError } from './indexed-db.js';
import { Ledger } from './ledger.js';
import { type ReadTransaction, type Schema, STORES, type WriteTransaction } from './schema.js';

/** Jobs that write in several steps share this lock, and an erasure takes it alone. */
const ERASURE_LOCK = 'erasure';

/** One named store: transactions, locks, and an event for every change, from this tab or another. */
export class Database {
  readonly changes = new Emitter<Change>();
  /** Also the prefix of its lock, channel and web-storage names. */
  readonly name: string;
  /** Plain `http://` pages have no locks, and a store in memory has no use for them. */
  hasLocks = 'locks' in navigator;
  isInMemory = false;
  private readonly connection: Promise<IDBPDatabase<Schema>>;
  private closed?: Error;
  /** Without locks, the last job that asked for each lock. */
  private readonly queues = new Map<string, Promise<unknown>>();
  private readonly otherTabs?: BroadcastChannel;

  constructor(
    storeName: string,
    report: (error: unknown) => void,
    onLimited: (limitation: string) => void,
    inMemory = false,
  ) {
    this.name = `mcp-inspector:${storeName}`;
    this.otherTabs = inMemory ? undefined : new BroadcastChannel(this.name);
    this.otherTabs?.addEventListener('message', ({ data }: MessageEvent<Change>) => {
      if (!this.isInMemory || data.erasure === 'begun') this.changes.emit({ ...data, elsewhere: true });
      // A tab that is denied storage shares nothing, but a logout is for every tab.
      else if (data.erasure) this.clear().then(() => this.changes.emit(data), report);
    });
    this.connection = inMemory
      ? this.openInMemory()
      : openIndexedDb(this.name, {
          blocked: () =>
            report(new Error('Another tab delayed the upgrade of the history. If none shows, close that tab.')),
          closed: (reason) => report((this.closed = reason)),
        }).catch((error: unknown) => {
          if (error instanceof UnopenedStoreError) throw error;
          onLimited(
            `History, ratings and comments will not be kept after this page closes: the browser denies it storage (${messageOf(error)})`,
          );
          return this.openInMemory();
        });
    this.connection.catch(report);
  }

  read<T>(query: (tx: ReadTransaction) => Promise<T>): Promise<T> {
    return this.transact('readonly', query);
  }

  /** All of `edit` is saved, or none of it. It must await nothing but the transaction. */
  async write<T>(edit: (ledger: Ledger) => Promise<T>): Promise<T> {
    const [result, change] = await this.transact('readwrite', async (tx) => {
      const ledger = new Ledger(tx);
      const edited = await edit(ledger);
      await ledger.save();
      return [edited, ledger.change] as const;
    });
    const { records, sessions, deletions, project, ignored, displaced, rated } = change;
    if (records.size || sessions.size || deletions || project || ignored || displaced || rated) this.broadcast(change);
    return result;
  }

  /** Without the browser's locks, a shared lock is exclusive too. */
  async lock<T>(name: string, job: () => Promise<T>, mode: LockMode = 'exclusive'): Promise<T> {
    await this.connection;
    if (this.hasLocks) return navigator.locks.request(`${this.name}:${name}`, { mode }, job);
    const result = Promise.allSettled([this.queues.get(name)]).then(job);
    this.queues.set(name, result);
    return result;
  }

  exclusively<T>(name: string, job: () => Promise<T>): Promise<T> {
    return this.lock(ERASURE_LOCK, () => this.lock(name, job), 'shared');
  }

  /** Waits for the jobs of `exclusively`, whose later steps would fill the store again. */
  async erase(clearWebStorage: () => void): Promise<void> {
    this.broadcast(changeOf({ erasure: 'begun' }));
    try {
      await this.lock(ERASURE_LOCK, async () => {
        await this.clear();
        if (!this.isInMemory) clearWebStorage();
      });
    } finally {
      this.broadcast(changeOf({ erasure: 'done', project: true }));
    }
  }

  async close(): Promise<void> {
    this.otherTabs?.close();
    (await this.connection).close();
  }

  private broadcast(change: Change): void {
    this.changes.emit(change);
    if (!this.isInMemory || change.erasure) this.otherTabs?.postMessage(change);
  }

  private clear(): Promise<unknown> {
    return this.transact('readwrite', (tx) => Promise.all(STORES.map((name) => tx.objectStore(name).clear())));
  }

  private async openInMemory(): Promise<IDBPDatabase<Schema>> {
    this.hasLocks = false;
    this.isInMemory = true;
    return (await features.memoryStore()).openMemoryDb();
  }

  private async transact<T>(mode: 'readonly' | 'readwrite', work: (tx: WriteTransaction) => Promise<T>): Promise<T> {
    const db = await this.connection;
    if (this.closed) throw this.closed;
    const tx = db.transaction(STORES, mode) as WriteTransaction;
    return runTransaction(tx, () => work(tx));
  }
}
