import { createHash, randomBytes } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { checkFileSize, decodeText, type FileStat, type ProjectFiles } from '../project/project-files.js';

/** Resolves with undefined when the path does not exist. Every other error stays an error. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

export async function readText(file: string): Promise<string | undefined> {
  checkFileSize(basename(file), (await ifPresent(stat(file)))?.size ?? 0);
  const bytes = await ifPresent(readFile(file));
  return bytes && decodeText(bytes);
}

/** A project folder on this machine. `root` is its real, absolute path. */
export class NodeFiles implements Required<ProjectFiles> {
  /** A hash, so that the page and its store never hold the path. */
  readonly id: string;
  readonly name: string;

  constructor(readonly root: string) {
    this.id = createHash('sha256').update(root).digest('hex').slice(0, 16);
    this.name = basename(root);
  }

  read(path: string): Promise<string | undefined> {
    return readText(join(this.root, path));
  }

  async write(path: string, text: string): Promise<void> {
    const file = join(this.root, path);
    const temporary = join(dirname(file), `.${randomBytes(6).toString('hex')}.tmp`);
    await mkdir(dirname(file), { recursive: true });
    try {
      await writeFile(temporary, text, { flag: 'wx', mode: (await ifPresent(stat(file)))?.mode });
      await rename(temporary, file);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  async list(path: string): Promise<string[]> {
    return (await ifPresent(readdir(join(this.root, path)))) ?? [];
  }

  remove(path: string): Promise<void> {
    return rm(join(this.root, path), { force: true });
  }

  async stat(path: string): Promise<FileStat | undefined> {
    const found = await ifPresent(stat(join(this.root, path)));
    return found && { size: found.size, modifiedAt: found.mtimeMs };
  }

  async readBytes(path: string, offset: number, length: number): Promise<Uint8Array | undefined> {
    const handle = await ifPresent(open(join(this.root, path)));
    if (!handle) return undefined;
    try {
      const buffer = Buffer.alloc(Math.max(0, Math.min(length, (await handle.stat()).size - offset)));
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, offset);
      return buffer.subarray(0, bytesRead);
    } finally {
      await handle.close();
    }
  }
}
