import type { IDBPDatabase, IDBPTransaction, StoreNames } from 'idb';
import type { Schema } from '../idb/schema.js';

export type Upgrading = IDBPTransaction<Schema, StoreNames<Schema>[], 'versionchange'>;

/** One step. It must await nothing but `tx`. If it fails or the tab closes, the database stays as it was. */
export type Upgrade = (db: IDBPDatabase<Schema>, tx: Upgrading) => void | Promise<void>;
