import type { IDBPDatabase } from 'idb';
import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import type { Change } from '../reader.js';
import { openIndexedDb, settle, UnopenedStoreError } from './indexed-db.js';
import { Ledger } from './ledger.js';
import { type Reading, type Schema, STORES, type Writing } from './schema.js';

/** One named store: transactions, and word of every change, from this tab or another. */
export class Database {
  readonly changes = new Emitter<Change>();
  /** Also the prefix of its lock, channel and web-storage names. */
  readonly name: string;
  /** Plain `http://` pages have no locks, and a store in memory has no use for them. */
  hasLocks = 'locks' in navigator;
  isInMemory = false;
  private readonly connection: Promise<IDBPDatabase<Schema>>;
  private closed?: Error;
  /** Without locks, the end of the last job for each purpose. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private readonly otherTabs: BroadcastChannel;

  constructor(
    storeName: string,
    report: (error: unknown) => void,
    onLimited: (limitation: string) => void,
    inMemory = false,
  ) {
    this.name = `mcp-inspector:${storeName}`;
    this.otherTabs = new BroadcastChannel(inMemory ? `memory:${this.name}` : this.name);
    this.otherTabs.onmessage = ({ data }: MessageEvent<Change>) => {
      if (!this.isInMemory || data.erasure === 'begun') this.changes.emit({ ...data, elsewhere: true });
      // Stores in memory share nothing, but a logout is for every tab.
      else if (data.erasure) this.clear().then(() => this.changes.emit(data), report);
    };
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

  read<T>(query: (tx: Reading) => Promise<T>): Promise<T> {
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
    if (records.size || sessions.size || deletions || project || ignored || displaced || rated) this.announce(change);
    return result;
  }

  announce(change: Change): void {
    this.changes.emit(change);
    if (!this.isInMemory || change.erasure) this.otherTabs.postMessage(change);
  }

  clear(): Promise<unknown> {
    return this.transact('readwrite', (tx) => Promise.all(STORES.map((name) => tx.objectStore(name).clear())));
  }

  async exclusively<T>(purpose: string, job: () => Promise<T>): Promise<T> {
    await this.connection;
    if (this.hasLocks) return navigator.locks.request(`${this.name}:${purpose}`, job);
    const turn = Promise.allSettled([this.turns.get(purpose)]).then(job);
    this.turns.set(purpose, turn);
    return turn;
  }

  private async openInMemory(): Promise<IDBPDatabase<Schema>> {
    this.hasLocks = false;
    this.isInMemory = true;
    return (await import('./memory-db.js')).openMemoryDb();
  }

  private async transact<T>(mode: 'readonly' | 'readwrite', work: (tx: Writing) => Promise<T>): Promise<T> {
    const db = await this.connection;
    if (this.closed) throw this.closed;
    const tx = db.transaction(STORES, mode) as Writing;
    return settle(tx, () => work(tx));
  }
}
