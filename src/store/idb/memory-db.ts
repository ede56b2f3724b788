import * as fake from 'fake-indexeddb';
import type { IDBPDatabase } from 'idb';
import { upgrade, UPGRADES } from '../migrations/steps.js';
import type { Upgrading } from '../migrations/upgrade.js';
import type { Schema } from './schema.js';

const HANDLES = [fake.IDBDatabase, fake.IDBTransaction, fake.IDBObjectStore, fake.IDBIndex, fake.IDBCursor];

/** fake-indexeddb accepts only its own key ranges. Creating the browser's needs no storage permission. */
function ownRange(value: unknown): unknown {
  if (!(value instanceof IDBKeyRange)) return value;
  const { lower, upper, lowerOpen, upperOpen } = value;
  if (lower === undefined) return fake.IDBKeyRange.upperBound(upper, upperOpen);
  if (upper === undefined) return fake.IDBKeyRange.lowerBound(lower, lowerOpen);
  return fake.IDBKeyRange.bound(lower, upper, lowerOpen, upperOpen);
}

function settled(request: IDBRequest): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(promised(request.result));
    request.onerror = () => reject(request.error);
  });
}

function done(tx: IDBTransaction): Promise<unknown> {
  return new Promise((resolve, reject) => {
    tx.addEventListener('complete', resolve);
    tx.addEventListener('abort', () => reject(tx.error));
  });
}

/** Gives the library's objects the promises of `idb`, which takes only the browser's own classes. */
function promised(value: unknown): unknown {
  if (value instanceof fake.IDBRequest) return settled(value);
  if (!HANDLES.some((type) => value instanceof type)) return value;
  return new Proxy(value as object, {
    get(target, key) {
      if (key === 'done') return done(target as IDBTransaction);
      const member: unknown = Reflect.get(target, key);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => {
        const result: unknown = member.apply(target, args.map(ownRange));
        return promised(key === 'continue' ? (target as IDBCursor).request : result);
      };
    },
  });
}

/** An empty database that nothing else shares, and that never reaches the disk. */
export async function openMemoryDb(): Promise<IDBPDatabase<Schema>> {
  const request = new fake.IDBFactory().open('memory', UPGRADES.length);
  let upgraded: Promise<void> | undefined;
  request.onupgradeneeded = () => {
    upgraded = upgrade(promised(request.result) as IDBPDatabase<Schema>, promised(request.transaction) as Upgrading, 0);
  };
  const db = (await settled(request)) as IDBPDatabase<Schema>;
  await upgraded;
  return db;
}
