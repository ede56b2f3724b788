import {
  emptyRecordsFile,
  parseRecordsFile,
  type RecordsFile,
  serializeRecordsFile,
} from '../../project/records-file/format.js';
import { RECORDS_PATH } from '../../model/product.js';
import { checkFileSize, type ProjectFiles } from '../../project/project-files.js';
import type { Store } from '../store.js';

export interface SyncResult {
  /** How many records the file holds. */
  records: number;
  /** The file had content at the last sync, was gone or empty at this one, and was written again. */
  restored: boolean;
}

/** Read, merge, write, for one folder. */
export class FileSync {
  private lastText: string | undefined;
  private lastStamp: string | undefined;

  constructor(
    private readonly store: Store,
    private readonly files: ProjectFiles,
  ) {}

  /** Whether someone else may have written the file since the last sync. */
  async hasChanged(): Promise<boolean> {
    return this.files.stat ? (await this.stamp()) !== this.lastStamp : (await this.read()) !== this.lastText;
  }

  /** Throws, and writes nothing, when the file cannot be parsed or has a newer version. */
  run(): Promise<SyncResult> {
    return this.store.exclusively('sync', async () => {
      for (;;) {
        const stamp = await this.stamp();
        const text = await this.read();
        const file = text === undefined ? emptyRecordsFile() : parseRecordsFile(text);
        if (text !== this.lastText) await this.store.absorbFile(file);
        if (text !== this.lastText && text !== undefined) await this.store.absorbIgnored(file.ignored);
        const merged = await this.store.mergedFile(file);
        const next = serializeRecordsFile(merged);
        const mustWrite = next !== text && next !== serializeRecordsFile(file);
        if (mustWrite) checkFileSize(RECORDS_PATH, new Blob([next]).size);
        // No lock reaches another browser. Looking again shrinks the window, and its next sync mends the rest.
        if (mustWrite && (await this.read()) !== text) continue;
        if (mustWrite) await this.files.write(RECORDS_PATH, next);
        if (mustWrite) await this.store.absorbIgnored(merged.ignored);
        const restored = mustWrite && text === undefined && this.lastText !== undefined;
        this.lastText = mustWrite ? next : text;
        // After a write the old stamp is kept on purpose: the next look then checks that the write survived.
        this.lastStamp = mustWrite ? '' : stamp;
        return { records: merged.records.length, restored };
      }
    });
  }

  /** An empty file counts as none: it has nothing to lose, and a tab that dies while creating it leaves one. */
  private async read(): Promise<string | undefined> {
    const text = await this.files.read(RECORDS_PATH);
    return text?.trim() ? text : undefined;
  }

  private async stamp(): Promise<string | undefined> {
    return JSON.stringify(await this.files.stat?.(RECORDS_PATH));
  }
}

/** The records file's text, for a browser that cannot reach the folder. */
export async function exportRecords(store: Store): Promise<string> {
  return serializeRecordsFile(await store.mergedFile(emptyRecordsFile()));
}

export async function importRecords(store: Store, text: string, fileName: string): Promise<RecordsFile> {
  const file = parseRecordsFile(text, fileName);
  await store.absorbFile(file);
  for (const [toolName, fields] of file.ignored) {
    for (const field of fields) await store.ignoreField({ toolName, field, isIgnored: true });
  }
  return file;
}
