import type { IDBPDatabase } from 'idb';
import { Emitter } from '../model/emitter.js';
import { type Change, Ledger } from './ledger.js';
import { openDatabase, type Reading, type Schema, STORES } from './schema.js';

function explain(error: unknown): unknown {
  if ((error as Error | undefined)?.name !== 'QuotaExceededError') return error;
  return new Error('Browser storage is full, so this was not saved. Clear some history or free disk space.', {
    cause: error,
  });
}

/** One named store: transactions, and word of every change, from this tab or another. */
export class Database {
  readonly changes = new Emitter<Change>();
  /** Also the prefix of its lock, channel and web-storage names. */
  readonly name: string;
  private readonly db: Promise<IDBPDatabase<Schema>>;
  private readonly otherTabs: BroadcastChannel;
  private closedBecause?: string;

  constructor(storeName: string, report: (error: unknown) => void) {
    this.name = `mcp-inspector:${storeName}`;
    this.db = openDatabase(this.name, (reason) => report(new Error((this.closedBecause = reason))));
    this.db.catch(report);
    this.otherTabs = new BroadcastChannel(this.name);
    this.otherTabs.onmessage = ({ data }: MessageEvent<Change>) => this.changes.emit(data);
  }

  async read<T>(query: (tx: Reading) => Promise<T>): Promise<T> {
    const tx = (await this.connection()).transaction(STORES);
    return (await Promise.all([query(tx), tx.done]))[0];
  }

  /** All of `edit` is saved, or none of it. It must await nothing but the transaction. */
  async write<T>(edit: (ledger: Ledger) => Promise<T>): Promise<T> {
    const ledger = new Ledger((await this.connection()).transaction(STORES, 'readwrite'));
    const { tx, change } = ledger;
    let finished = false;
    const [outcome, commit] = await Promise.allSettled([
      (async () => {
        try {
          const result = await edit(ledger);
          await ledger.save();
          return result;
        } catch (error) {
          if (!finished && !tx.error) tx.abort();
          throw error;
        }
      })(),
      tx.done.finally(() => (finished = true)),
    ]);
    if (outcome.status === 'rejected') throw explain(tx.error ?? outcome.reason);
    if (commit.status === 'rejected') throw explain(commit.reason);
    if (change.records.size || change.sessions.size || change.deletions || change.project) {
      this.changes.emit(change);
      this.otherTabs.postMessage(change);
    }
    return outcome.value;
  }

  /** Runs `job` in one tab at a time. Plain `http://` pages have no locks, and run it at once. */
  async exclusively<T>(purpose: string, job: () => Promise<T>): Promise<T> {
    return 'locks' in navigator ? navigator.locks.request(`${this.name}:${purpose}`, job) : job();
  }

  private async connection(): Promise<IDBPDatabase<Schema>> {
    const db = await this.db;
    if (this.closedBecause) throw new Error(this.closedBecause);
    return db;
  }
}
