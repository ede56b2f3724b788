import { evidencePathOf, evidencePaths } from '../../project/evidence-file.js';
import type { ProjectFiles } from '../../project/project-files.js';
import {
  privatePathOf,
  privatePaths,
  readPrivateFile,
  updatePrivateFile,
} from '../../project/records-file/private-files.js';
import type { StoreReader } from '../reader.js';
import type { ProjectStore } from '../store.js';
import type { RecordChange } from './sync-store.js';

/** Keeps the store and the records' private files in step. They hold logs, and reruns that no person started. */
export class PrivateSync {
  private readonly unread = new Set<string>();
  private mayHaveMissedChanges = false;

  constructor(
    private readonly store: ProjectStore & Pick<StoreReader, 'flagged'>,
    private readonly files: ProjectFiles,
  ) {}

  get hasUnread(): boolean {
    return this.unread.size > 0;
  }

  /** Marks these files as changed. Without paths, any may have changed. */
  markFilesDirty(paths?: string[]): void {
    if (!paths) this.mayHaveMissedChanges = true;
    for (const path of paths ?? []) this.unread.add(path);
  }

  /** Marks the private files of these records as changed. */
  markRecordsDirty(ids: string[]): void {
    this.markFilesDirty(ids.map(privatePathOf));
  }

  /** Applies what another browser or an agent wrote. One unreadable file does not hide the others. */
  async read(report: (error: unknown) => void): Promise<void> {
    if (this.mayHaveMissedChanges) {
      this.mayHaveMissedChanges = false;
      this.markRecordsDirty((await this.store.flagged()).map(({ id }) => id));
    }
    const unread = [...this.unread];
    this.unread.clear();
    if (!unread.length) return;
    const present = await privatePaths(this.files);
    for (const path of unread.filter((one) => present.has(one))) {
      const found = await readPrivateFile(this.files, path).catch(report);
      if (found) await this.store.sync.applyPrivate(found);
    }
  }

  /** Updates the private files after a write of the records file. */
  async write(changes: RecordChange[]): Promise<void> {
    const relevant = changes.filter(({ record, privateUpdate }) => privateUpdate || !record);
    if (!relevant.length) return;
    const present = await privatePaths(this.files);
    const measured = relevant.every(({ record }) => record) ? new Set() : await evidencePaths(this.files);
    for (const { id, record, privateUpdate = {} } of relevant) {
      const path = privatePathOf(id);
      if (!record && measured.has(evidencePathOf(id))) await this.files.remove(evidencePathOf(id));
      if (!present.has(path) && !privateUpdate.logs?.size && !privateUpdate.rerun) continue;
      await (record ? updatePrivateFile(this.files, record, privateUpdate) : this.files.remove(path));
    }
  }
}
