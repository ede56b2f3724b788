import { RECORDS_PATH } from '../../model/product.js';
import { checkFileSize, type ProjectFiles, readWhole } from '../../project/project-files.js';
import { mergeBothSides } from '../../project/records-file/conflict.js';
import {
  documentOf,
  type Entry,
  checksumOfEntry,
  readDocument,
  type RecordsDocument,
  serializeRecordsFile,
  serializeDocument,
} from '../../project/records-file/document.js';
import { parseRecordsFile, RecordsFileError } from '../../project/records-file/format.js';
import { ignoreRecordsFile } from '../../project/records-file/ignore-rules.js';
import { finishInSlices, isDue, type Work } from '../../util/work.js';
import type { StoreReader } from '../reader.js';
import type { ProjectStore, StoreLocks } from '../store.js';
import { applyChanges } from './apply-changes.js';
import { PrivateSync } from './private-sync.js';
import { RaceDetector } from './race-detector.js';
import { type RecordsAccess, recordsAccess } from './records-access.js';
import type { FileEntry, SyncStore } from './sync-store.js';

const MAX_ATTEMPTS = 20;
/** Up to here no text can be too large for a file, and its bytes need no counting. */
const SAFE_LENGTH = 80e6;

const lengthOf = (pieces: string[]): number => pieces.reduce((sum, { length }) => sum + length, 0);
const fileEntryOf = (entry: Entry): FileEntry => ({ record: entry.record, mark: checksumOfEntry(entry) });

function* readEntries({ entries }: RecordsDocument): Work<Map<string, FileEntry>> {
  const held = new Map<string, FileEntry>();
  for (const [id, entry] of entries) {
    held.set(id, fileEntryOf(entry));
    if (isDue(20)) yield;
  }
  return held;
}

/** Keeps the store and one folder's records file in step. The file is the truth, and only unsent changes are written. */
export class FileSync {
  /** The file's length in characters, when it was last read or written. */
  length = 0;
  readonly privateSync: PrivateSync;
  private readonly access: RecordsAccess;
  private last?: { version: string; file: RecordsDocument | RecordsFileError };
  private readonly races?: RaceDetector;

  /** @param fillsMissingFile Whether the first sync writes all that the store has, if it finds no file. */
  constructor(
    private readonly store: ProjectStore & StoreLocks & Pick<StoreReader, 'flagged'>,
    private readonly files: ProjectFiles,
    private fillsMissingFile = false,
  ) {
    this.access = recordsAccess(files);
    this.privateSync = new PrivateSync(store, files);
    if (this.access.canRace) this.races = new RaceDetector();
  }

  /** Returns how many records the file holds. Throws, and writes nothing, when it cannot be parsed or is newer. */
  run(): Promise<number> {
    return this.store.exclusively('sync', async () => {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const records = await this.attempt(this.store.sync);
        if (records !== undefined) return records;
      }
      throw new Error(`${RECORDS_PATH} keeps changing, or does not keep what is written. Your changes are waiting.`);
    });
  }

  /** Replaces a file that holds a git conflict by one with the records of both sides. */
  keepBothSides(): Promise<void> {
    return this.store.exclusively('sync', async () => {
      const { version } = await this.access.read(this.last?.version);
      // Not from the markers: git aligns the lines of different records, and what lies outside them is a mix of both.
      const [ours = '', theirs = ''] = (await this.files.readConflict?.(RECORDS_PATH)) ?? [];
      const both = mergeBothSides(parseRecordsFile(ours, 'our side'), parseRecordsFile(theirs, 'their side'));
      await ignoreRecordsFile(this.files);
      const written = await this.access.write([], [serializeRecordsFile(both)], version);
      if (written === undefined) throw new Error(`${RECORDS_PATH} changed meanwhile, and was left as it is.`);
    });
  }

  /** Returns undefined if someone else wrote meanwhile. */
  private async attempt(store: SyncStore): Promise<number | undefined> {
    const { file: synced, hasUnsent } = await store.state();
    const isFirst = !this.last;
    // A tab with nothing to write need not read a version that another tab has applied already.
    const isIdle = !hasUnsent && !isFirst && !(this.last?.file instanceof Error) && !this.fillsMissingFile;
    const { version, text } = await this.access.read(isIdle ? synced?.version : this.last?.version);
    if (isIdle && version === synced?.version) return synced.records ?? 0;
    const file = this.parse(version, text);

    const startsOver = !synced || (this.fillsMissingFile && !this.length);
    if (startsOver) await store.startOver();
    this.fillsMissingFile = false;
    if (startsOver || version !== synced.version) {
      const lost = this.races?.overwrittenBy(file);
      if (lost?.length) await store.resend(lost);
      const isInherited = synced !== undefined && synced.version === undefined;
      const modifiedAt = isInherited ? (await this.files.stat?.(RECORDS_PATH))?.modifiedAt : undefined;
      const { deleted, unrated, ignored } = file;
      const records = await finishInSlices(readEntries(file));
      this.privateSync.markRecordsDirty(
        await store.applyFile({ records, deleted, unrated, ignored, version, modifiedAt }),
      );
    } else if (isFirst) {
      this.races?.overwrittenBy(file);
      // Computes the checksums now, rather than at a keystroke.
      await finishInSlices(readEntries(file));
    }
    return this.send(store, file, version);
  }

  private parse(version: string, text = ''): RecordsDocument {
    if (version !== this.last?.version) {
      // An empty file counts as none: it has nothing to lose, and a tab that dies while creating it leaves one.
      this.length = text.trim() ? text.length : 0;
      try {
        this.last = { version, file: this.length ? readDocument(text) : documentOf() };
      } catch (error) {
        if (!(error instanceof RecordsFileError)) throw error;
        this.last = { version, file: error };
      }
    }
    if (this.last.file instanceof Error) throw this.last.file;
    return this.last.file;
  }

  private async send(store: SyncStore, file: RecordsDocument, readVersion: string): Promise<number | undefined> {
    const outgoing = await store.outgoing((id) => file.entries.get(id)?.record);
    const changed = applyChanges(file, outgoing);
    const version = changed ? await this.write(changed, readVersion) : readVersion;
    if (version === undefined) return undefined;
    if (changed) this.races?.wrote(file, changed, outgoing.unsent);
    await this.privateSync.write(outgoing.changes);
    const { entries, ignored } = changed ?? file;
    const written = new Map(
      outgoing.changes.map(({ id }) => {
        const entry = entries.get(id);
        return [id, entry && fileEntryOf(entry)];
      }),
    );
    await store.acknowledge({ unsent: outgoing.unsent, written, ignored, version, records: entries.size });
    return entries.size;
  }

  private async write(file: RecordsDocument, readVersion: string): Promise<string | undefined> {
    const pieces = await finishInSlices(serializeDocument(file));
    const length = lengthOf(pieces);
    if (length > SAFE_LENGTH) checkFileSize(RECORDS_PATH, new Blob(pieces).size);
    await ignoreRecordsFile(this.files);
    const version = await this.access.write(file.pieces, pieces, readVersion);
    if (version === undefined) return undefined;
    this.last = { version, file: { ...file, pieces } };
    this.length = length;
    return version;
  }
}

/** The records file's text, for a browser that cannot reach the folder. */
export async function exportRecords(store: ProjectStore): Promise<string> {
  const file = applyChanges(documentOf(), await store.sync.everything());
  return (await finishInSlices(serializeDocument(file ?? documentOf()))).join('');
}

/** Returns how many records the file held. */
export async function importRecords(store: ProjectStore, file: File): Promise<number> {
  const parsed = parseRecordsFile(await readWhole(file), file.name);
  await store.sync.merge(parsed);
  return parsed.records.length;
}
