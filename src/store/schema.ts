import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import type { Body, Call, Review, Session } from '../model/types.js';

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
  meta: { key: 'unrated' | 'project' | 'traffic'; value: unknown };
}

export const STORES = ['sessions', 'calls', 'bodies', 'reviews', 'deletions', 'meta'] as const;
export type Reading = IDBPTransaction<Schema, typeof STORES, 'readonly' | 'readwrite'>;
export type Writing = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

/** Step n upgrades version n to n + 1. A released step is never edited: add another. */
const UPGRADES: ((db: IDBPDatabase<Schema>) => void)[] = [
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

/** Opens or upgrades the database. `onClosed` hears when another tab's upgrade, or the browser, closes it. */
export async function openDatabase(name: string, onClosed: (reason: string) => void): Promise<IDBPDatabase<Schema>> {
  try {
    const db = await openDB<Schema>(name, UPGRADES.length, {
      upgrade: (upgrading, from) => UPGRADES.slice(from).forEach((step) => step(upgrading)),
      blocking() {
        db.close();
        onClosed('Another tab upgraded or removed the history. Reload this page to go on.');
      },
      terminated: () => onClosed('The browser closed the history, perhaps to clear site data. Reload this page.'),
    });
    return db;
  } catch (cause) {
    if ((cause as Error).name !== 'VersionError') throw cause;
    throw new Error('This history was saved by a newer mcp-inspector-elements. Upgrade to open it.', { cause });
  }
}
