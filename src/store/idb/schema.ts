import type { DBSchema, IDBPTransaction } from 'idb';
import type { Body, Call, Review, Session, StoredDefinition } from '../../model/types.js';
import type { TrafficPositions } from '../../project/traffic/reader.js';
import type { FolderLink, Retention } from '../store.js';
import type { Evidence } from '../../model/compare/evidence.js';
import type { IgnoreState } from '../../model/compare/ignored.js';
import type { SyncedFile, Unsent } from '../sync/sync-store.js';
import type { DisplacedRow, SyncedRow } from './sync/rows.js';

export interface StoredCall extends Call {
  /** Minus the start time, so that indexes run newest first. A fraction orders calls of one millisecond. */
  order: number;
  /** Its logs came in a records file that the user imported, so they stay when that file is written anew. */
  hasImportedLogs?: true;
}

/** A range of calls: those whose `order` is over the first number, and at most the second. */
export type OrderRange = [after: number, last: number];

/** The metrics of a range of calls. Like its signatures, it is removed when one of the calls changes. */
export interface Digest {
  /** Its range. The name is the stored key path. */
  stretch: OrderRange;
  json: string;
}

/** A Bloom filter of each call's text in a range: call `n` has the next `sizes[n]` of the bytes. */
export interface Signatures {
  stretch: OrderRange;
  ids: string[];
  sizes: Uint16Array;
  bytes: Uint8Array;
}

/** A deleted record. It stays, so that no import or traffic log brings the record back. */
export interface Deletion {
  id: string;
  deletedAt: number;
  /** Present while the deletion can still be undone. It is `WHILE_MARKED` when a file's marker hides the record. */
  eraseAt?: number;
  /** Present when the record may be in the records file. It is a number so that it can be indexed. */
  shared?: 1;
}

export interface UnratedTotals {
  calls: number;
  size: number;
}

/** A server's latest tool list, and the one that the user last acknowledged, each by its hash. */
export interface KnownToolsRow {
  key: string;
  name: string;
  listedAt: number;
  list: string;
  seen: string;
}

/** The store's single values, by key. */
export interface Meta {
  unrated: UnratedTotals;
  retention: Partial<Retention>;
  project: FolderLink;
  traffic: TrafficPositions;
  ignored: IgnoreState;
  /** The most recently listed first. */
  knownTools: KnownToolsRow[];
  /** Absent until the first sync with the folder. */
  synced: SyncedFile | undefined;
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
  /** By call id. */
  evidence: { key: string; value: Evidence };
  reviews: { key: string; value: Review; indexes: { tool: string } };
  deletions: { key: string; value: Deletion; indexes: { eraseAt: number; shared: number } };
  definitions: { key: string; value: StoredDefinition };
  /** How many calls, sessions and lists point to each definition. */
  definitionUses: { key: string; value: number };
  digests: { key: OrderRange; value: Digest };
  signatures: { key: OrderRange; value: Signatures };
  unsent: { key: [string, string]; value: Unsent };
  synced: { key: string; value: SyncedRow };
  displaced: { key: string; value: DisplacedRow };
  meta: { key: keyof Meta; value: unknown };
}

export const STORES = [
  'sessions',
  'calls',
  'bodies',
  'evidence',
  'reviews',
  'deletions',
  'definitions',
  'definitionUses',
  'digests',
  'signatures',
  'unsent',
  'synced',
  'displaced',
  'meta',
] as const;
export type ReadTransaction = IDBPTransaction<Schema, typeof STORES, 'readonly' | 'readwrite'>;
/** Only the ledger is handed one of these. */
export type WriteTransaction = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;
