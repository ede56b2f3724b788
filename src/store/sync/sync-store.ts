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
export type RecordPart = keyof ReviewFields | 'answer' | 'unasked' | 'calls' | 'presence' | 'all';

/** A local change that is not yet written to the file. */
export interface Unsent {
  id: string;
  part: RecordPart;
  /** Differs for each change, so that one made during a write is not taken as sent. */
  stamp: number;
}

/** What the store knows of the file as a whole. */
export interface SyncedFile {
  /** The version that was last applied to the store. Absent in a store that version 1 synced, until its first sync. */
  version?: string;
  records?: number;
  displacedIgnored?: IgnoreEdit[];
}

export interface FileEntry {
  record: InspectorRecord;
  /** A checksum of the record's text. */
  mark?: string;
}

/** One version of the file. */
export interface Incoming extends Pick<RecordsFile, 'deleted' | 'unrated' | 'ignored'> {
  records: Map<string, FileEntry>;
  version: string;
  /** When it was last written, if that is known. */
  modifiedAt?: number;
}

/** One record's wanted state in the file: listed, or replaced by a marker. */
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
  written: Map<string, FileEntry | undefined>;
  ignored: IgnoredFields;
  version: string;
  records: number;
}

/** Looks up the file's copy of a record. */
export type FindInFile = (id: string) => InspectorRecord | undefined;

/** The store's side of sync. Call what writes inside `exclusively('sync', …)`. */
export interface SyncStore {
  /** `file` is absent until the first sync with the folder. */
  state(): Promise<{ file?: SyncedFile; hasUnsent: boolean }>;
  /**
   * Applies the file to the store, except over newer unsent changes, and saves the values that this displaces.
   * Returns the ids of the records that are new or different in the file.
   */
  applyFile(file: Incoming): Promise<string[]>;
  applyPrivate(record: PrivateRecord): Promise<void>;
  /** The unsent changes, against the file that was last applied. */
  outgoing(findInFile: FindInFile): Promise<Outgoing>;
  acknowledge(sent: Sent): Promise<void>;
  /** Marks changes as unsent again, after another writer overwrote them by accident. */
  resend(unsent: Unsent[]): Promise<void>;
  /** Marks everything as unsent, also the records that left the file, and forgets what the file held. */
  startOver(): Promise<void>;
  /** All that the store has, as changes to an empty file. */
  everything(): Promise<Outgoing>;
  /** Imports what is newer in a file that the user picked, as the user's own changes. */
  merge(file: RecordsFile): Promise<void>;

  displaced(): Promise<Displaced>;
  /** Restores displaced values as new changes: those of one record, or all. */
  writeBack(id?: string): Promise<void>;
  discardDisplaced(): Promise<void>;
}
