import type { IgnoredFields, IgnoreEdit } from '../../model/compare/ignored.js';
import type { Displaced } from '../../model/records/displaced.js';
import type { InspectorRecord, ReviewFields } from '../../model/types.js';
import type { RecordsFile } from '../../project/records-file/format.js';
import type { PrivateUpdate } from '../../project/records-file/private-files.js';
import type { PrivateRecord } from '../../project/records-file/private-record.js';

/**
 * What of a record changed. `answer` is a call that ended, and `unasked` a rerun by watching, which stays private.
 * `calls` is the content of its calls, `presence` a Delete or its undoing, and `all` whatever the store has.
 */
export type Part = keyof ReviewFields | 'answer' | 'unasked' | 'calls' | 'presence' | 'all';

/** A change that was made here, and that no write has carried yet. */
export interface Unsent {
  id: string;
  part: Part;
  /** Differs for each change, so that one made during a write is not taken as sent. */
  stamp: number;
}

/** What the store knows of the file as a whole. */
export interface SyncedFile {
  /** The version that the store has taken in. Absent in a store that version 1 synced, until its first sync. */
  version?: string;
  records?: number;
  displacedIgnored?: IgnoreEdit[];
}

export interface Held {
  record: InspectorRecord;
  /** Stays the same while the record's text does. */
  mark?: string;
}

/** One version of the file. */
export interface Incoming extends Pick<RecordsFile, 'deleted' | 'unrated' | 'ignored'> {
  records: Map<string, Held>;
  version: string;
  /** When it was last written, if that is known. */
  modifiedAt?: number;
}

/** How one record should stand in the file: listed, or gone with one of the markers. */
export interface RecordChange {
  id: string;
  record?: InspectorRecord;
  /** The record's calls are not those that the file holds. */
  hasNewCalls?: boolean;
  /** What goes to its private file. */
  privateUpdate?: PrivateUpdate;
  deletedAt?: number;
  unratedAt?: number;
}

export interface Outgoing {
  unsent: Unsent[];
  changes: RecordChange[];
  ignored: IgnoredFields;
}

export interface Sent {
  unsent: Unsent[];
  /** The records that the write changed. One that left the file has no value. */
  written: Map<string, Held | undefined>;
  ignored: IgnoredFields;
  version: string;
  records: number;
}

/** The file's own copy of a record. */
export type FindHeld = (id: string) => InspectorRecord | undefined;

/** The store's side of sync. Call what writes inside `exclusively('sync', …)`. */
export interface SyncStore {
  /** `file` is absent until the first sync with the folder. */
  state(): Promise<{ file?: SyncedFile; hasUnsent: boolean }>;
  /**
   * Makes the store show the file, but for unsent changes that are newer, and keeps what that displaces.
   * Gives the ids of the records that are new or different in the file.
   */
  absorb(file: Incoming): Promise<string[]>;
  absorbPrivate(record: PrivateRecord): Promise<void>;
  /** The unsent changes, for a file that the store has absorbed. */
  outgoing(findHeld: FindHeld): Promise<Outgoing>;
  acknowledge(sent: Sent): Promise<void>;
  /** Makes changes unsent again, after another writer overwrote them unseen. */
  resend(unsent: Unsent[]): Promise<void>;
  /** Makes all that the store has unsent, also the records that left the file, and forgets what the file held. */
  startOver(): Promise<void>;
  /** All that the store has, as changes to an empty file. */
  everything(): Promise<Outgoing>;
  /** Takes what is newer in a file that the user picked, as the user's own changes. */
  merge(file: RecordsFile): Promise<void>;

  displaced(): Promise<Displaced>;
  /** Makes displaced changes the user's own again: those of one record, or all. */
  writeBack(id?: string): Promise<void>;
  discardDisplaced(): Promise<void>;
}
