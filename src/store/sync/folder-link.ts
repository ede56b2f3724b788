import type { ProjectFiles } from '../../project/project-files.js';
import type { FolderLink } from '../store.js';

export type SyncTarget = FileSystemDirectoryHandle | ProjectFiles;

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

export async function isSameFolder(a: FolderLink, b: FolderLink): Promise<boolean> {
  if (a.handle && b.handle) return a.handle.isSameEntry(b.handle);
  return !a.handle && !b.handle && (a.id ?? a.name) === (b.id ?? b.name);
}

export function folderLinkOf(target: SyncTarget): FolderLink {
  return isHandle(target) ? { name: target.name, handle: target } : { name: target.name ?? 'project', id: target.id };
}
