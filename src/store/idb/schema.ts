import type { DBSchema, IDBPDatabase, IDBPTransaction } from 'idb';
import type { Body, Call, Review, Session } from '../../model/types.js';
import type { TrafficPositions } from '../../project/traffic/reader.js';
import type { Binding, Retention } from '../store.js';

export interface StoredCall extends Call {
  /** Minus the start time, so that indexes run newest first. A fraction orders calls of one millisecond. */
  order: number;
}

/** A deleted record. It stays for good, so that no sync, import or traffic log brings the record back. */
export interface Deletion {
  id: string;
  deletedAt: number;
  /** Present while the deletion can still be undone. */
  eraseAt?: number;
  /** Present when the record may be in the records file. It is a number so that it can be indexed. */
  shared?: 1;
}

export interface UnratedTotals {
  calls: number;
  size: number;
}

/** The values that a store has one of, by key. */
export interface Meta {
  unrated: UnratedTotals;
  retention: Partial<Retention>;
  project: Binding;
  traffic: TrafficPositions;
}

export interface Schema extends DBSchema {
  sessions: { key: string; value: Session };
  calls: {
    key: string;
    value: StoredCall;
    indexes: {
      order: [number, string];
      session: [string, number, string];
      tool: [string, number, string];
      rerunOf: string;
    };
  };
  bodies: { key: string; value: Body };
  reviews: { key: string; value: Review; indexes: { tool: string } };
  deletions: { key: string; value: Deletion; indexes: { eraseAt: number; shared: number } };
  meta: { key: keyof Meta; value: unknown };
}

export const STORES = ['sessions', 'calls', 'bodies', 'reviews', 'deletions', 'meta'] as const;
export type Reading = IDBPTransaction<Schema, typeof STORES, 'readonly' | 'readwrite'>;
/** Only the ledger is handed one of these. */
export type Writing = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

/** Step n upgrades version n to n + 1. A released step is never edited: add another. */
export const UPGRADES: ((db: IDBPDatabase<Schema>) => void)[] = [
  (db) => {
    const byId = { keyPath: 'id' };
    db.createObjectStore('sessions', byId);
    db.createObjectStore('bodies', byId);
    db.createObjectStore('meta');
    db.createObjectStore('reviews', byId).createIndex('tool', 'toolName');
    const deletions = db.createObjectStore('deletions', byId);
    deletions.createIndex('eraseAt', 'eraseAt');
    deletions.createIndex('shared', 'shared');
    const calls = db.createObjectStore('calls', byId);
    // The id makes every key unique, so a list can page by key.
    calls.createIndex('order', ['order', 'id']);
    calls.createIndex('session', ['sessionId', 'order', 'id']);
    calls.createIndex('tool', ['toolName', 'order', 'id']);
    calls.createIndex('rerunOf', 'rerunOf');
  },
];

/** Where a store is kept. All of `work` is saved or none of it; it must await nothing but its transaction. */
export type Transact = <T>(mode: 'readonly' | 'readwrite', work: (tx: Writing) => Promise<T>) => Promise<T>;
