import { isInspectorFile, isInspectorFolder } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { messageOf } from '../util/errors.js';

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

export const cannotRead = (path: string, cause: unknown): Error =>
  new Error(`Cannot read ${path}: ${messageOf(cause).replace(/\.$/, '')}.`, { cause });

/** Undefined when the file does not exist. An error names the path. */
export async function readParsed<T>(
  files: ProjectFiles,
  path: string,
  parse: (text: string) => T,
): Promise<T | undefined> {
  try {
    const text = await files.read(path);
    return typeof text === 'string' ? parse(text) : undefined;
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

/** Reads files in order until `limit` are found, so that a broken one hides no other. */
export async function readEach<T>(
  ids: string[],
  read: (id: string) => Promise<T | undefined>,
  limit = Infinity,
): Promise<{ found: T[]; broken: BrokenFile[] }> {
  const found: T[] = [];
  const broken: BrokenFile[] = [];
  for (const id of ids) {
    if (found.length >= limit) break;
    const content = await read(id).catch((error: unknown) => void broken.push({ id, error: messageOf(error) }));
    if (content) found.push(content);
  }
  return { found, broken };
}

const MAX_ATTEMPTS = 20;

/** Changes a file that others may write too. If one does meanwhile, it starts again from their text. */
export async function rewriteFile(
  files: ProjectFiles,
  path: string,
  change: (text: string | undefined) => string,
): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const versioned = await files.readVersioned?.(path);
    const before = (versioned ? versioned.text : await files.read(path)) ?? undefined;
    const text = change(before);
    if (text === before) return;
    if (!versioned || !files.writeIfUnchanged) return files.write(path, text);
    if (await files.writeIfUnchanged(path, text, versioned.version)) return;
  }
  throw new Error(`${path} keeps changing, so it was not written.`);
}
