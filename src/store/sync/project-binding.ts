import type { ProjectFiles } from '../../project/project-files.js';
import type { Database } from '../idb/database.js';

export type SyncTarget = FileSystemDirectoryHandle | ProjectFiles;

/** The one project folder that a store belongs to. It outlives unlinking, so that linking another still asks. */
export interface Binding {
  name: string;
  id?: string;
  handle?: FileSystemDirectoryHandle;
  unlinked?: boolean;
}

export class OtherProjectError extends Error {
  override name = 'OtherProjectError';

  constructor(
    readonly bound: string,
    readonly offered: string,
  ) {
    super(
      `This store belongs to the folder "${bound}". Syncing to "${offered}" would copy its rated records there. ` +
        'Use another store, or pass { replace: true }.',
    );
  }
}

export const isHandle = (target: SyncTarget): target is FileSystemDirectoryHandle => 'getFileHandle' in target;

export function readBinding(db: Database): Promise<Binding | undefined> {
  return db.read((tx) => tx.objectStore('meta').get('project')) as Promise<Binding | undefined>;
}

export function writeBinding(db: Database, binding: Binding): Promise<void> {
  return db.write(async (ledger) => {
    await ledger.tx.objectStore('meta').put(binding, 'project');
    ledger.change.project = true;
  });
}

export async function isSameFolder(a: Binding, b: Binding): Promise<boolean> {
  if (a.handle && b.handle) return a.handle.isSameEntry(b.handle);
  return !a.handle && !b.handle && (a.id ?? a.name) === (b.id ?? b.name);
}

export function bindingOf(target: SyncTarget): Binding {
  return isHandle(target) ? { name: target.name, handle: target } : { name: target.name ?? 'project', id: target.id };
}
