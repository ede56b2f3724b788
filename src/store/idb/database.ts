import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import type { Change } from '../reader.js';
import { NewerStoreError, openIndexedDb } from './indexed-db.js';
import { Ledger } from './ledger.js';
import type { Reading, Transact } from './schema.js';

/** One named store: transactions, and word of every change, from this tab or another. */
export class Database {
  readonly changes = new Emitter<Change>();
  /** Also the prefix of its lock, channel and web-storage names. */
  readonly name: string;
  /** Plain `http://` pages have no locks, and a store in memory has no use for them. */
  hasLocks = 'locks' in navigator;
  private readonly transact: Promise<Transact>;
  private otherTabs?: BroadcastChannel;

  constructor(storeName: string, report: (error: unknown) => void, onLimited: (limitation: string) => void) {
    this.name = `mcp-inspector:${storeName}`;
    this.otherTabs = new BroadcastChannel(this.name);
    this.otherTabs.onmessage = ({ data }: MessageEvent<Change>) => this.changes.emit(data);
    this.transact = openIndexedDb(this.name, report).catch(async (error: unknown) => {
      if (error instanceof NewerStoreError) throw error;
      this.otherTabs?.close();
      this.otherTabs = undefined;
      this.hasLocks = false;
      onLimited(
        `History, ratings and comments will not be kept after this page closes: the browser denies it storage (${messageOf(error)})`,
      );
      return (await import('./memory-db.js')).openMemoryDb();
    });
    this.transact.catch(report);
  }

  async read<T>(query: (tx: Reading) => Promise<T>): Promise<T> {
    return (await this.transact)('readonly', query);
  }

  /** All of `edit` is saved, or none of it. It must await nothing but the transaction. */
  async write<T>(edit: (ledger: Ledger) => Promise<T>): Promise<T> {
    const transact = await this.transact;
    const [result, change] = await transact('readwrite', async (tx) => {
      const ledger = new Ledger(tx);
      const edited = await edit(ledger);
      await ledger.save();
      return [edited, ledger.change] as const;
    });
    if (change.records.size || change.sessions.size || change.deletions || change.project) {
      this.changes.emit(change);
      this.otherTabs?.postMessage(change);
    }
    return result;
  }

  /** Runs `job` in one tab at a time; without locks, at once. */
  async exclusively<T>(purpose: string, job: () => Promise<T>): Promise<T> {
    await this.transact;
    return this.hasLocks ? navigator.locks.request(`${this.name}:${purpose}`, job) : job();
  }
}
