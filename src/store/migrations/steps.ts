import type { IDBPDatabase } from 'idb';
import type { Schema } from '../idb/schema.js';
import type { Upgrade, Upgrading } from './upgrade.js';
import { toVersion1 } from './version-1.js';
import { toVersion2 } from './version-2.js';
import { toVersion3 } from './version-3.js';

/** Step n upgrades version n to n + 1. A released step is never edited: add another. */
export const UPGRADES: Upgrade[] = [toVersion1, toVersion2, toVersion3];

export async function upgrade(db: IDBPDatabase<Schema>, tx: Upgrading, from: number): Promise<void> {
  for (const step of UPGRADES.slice(from)) await step(db, tx);
}
