import { isInspectorFile, isInspectorFolder } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';

/** A file that cannot be read. The error names its path and the cause. */
export interface BrokenFile {
  id: string;
  error: string;
}

/** The sorted names of a folder's JSON files, without the ending. An id that is among them cannot leave the folder. */
export async function jsonIds(files: ProjectFiles, folder: string): Promise<string[]> {
  const names = isInspectorFolder(folder) ? await files.list(folder) : [];
  return names
    .filter((name) => name.endsWith('.json') && isInspectorFile(`${folder}/${name}`))
    .map((name) => name.slice(0, -'.json'.length))
    .sort();
}
