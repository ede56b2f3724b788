import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { copyFile, link, lstat, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RECORDS_PATH } from '../model/product.js';
import type { ProjectDescription } from '../host/protocol.js';
import { DATA_FOLDER, RESULTS_FOLDER } from '../project/paths.js';
import {
  checkFileSize,
  decodeText,
  type FileStat,
  NO_FILE,
  type Patch,
  type ProjectFiles,
  type VersionedText,
} from '../project/project-files.js';
import { conflictSides } from './files/git-conflict.js';
import { applyPatch } from '../project/patch.js';
import { creationHash, folderFingerprint, shortHash } from './files/folder-fingerprint.js';
import { isLeftover, withTemporary } from './files/temporary-files.js';
import { retryWhileLocked } from './files/retry-while-locked.js';
import { hasCode } from './system.js';

/** A killed writer's lock is taken over after `stale`. The retries outlast that. */
const LOCK = { realpath: false, stale: 5000, retries: { retries: 150, minTimeout: 10, maxTimeout: 100 } };

/** Resolves with undefined when the path does not exist, or on one of the other given codes. */
export const ifPresent = <T>(operation: Promise<T>, ...alsoAbsent: string[]): Promise<T | undefined> =>
  operation.catch((error: Error) => (hasCode(error, 'ENOENT', ...alsoAbsent) ? undefined : Promise.reject(error)));

async function readWholeFile(file: string): Promise<Buffer | undefined> {
  checkFileSize(basename(file), (await ifPresent(stat(file)))?.size ?? 0);
  return ifPresent(readFile(file));
}

export async function readText(file: string): Promise<string | undefined> {
  const bytes = await readWholeFile(file);
  return bytes && decodeText(basename(file), bytes);
}

/** A hash of the content: times are too coarse, and git changes them on files that it puts back as they were. */
const versionOf = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

async function versionOnDisk(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

async function statKey(file: string): Promise<string> {
  const found = await ifPresent(stat(file));
  return [found?.ino, found?.size, found?.mtimeMs].join();
}

/** A project folder on this machine. `root` is its real, absolute path. No symbolic link below it is followed. */
export class NodeFiles implements Required<Omit<ProjectFiles, 'secrets' | 'watch'>> {
  /** A hash, so that the page's store never holds the path. */
  readonly id: string;
  readonly name: string;
  readonly uri: string;
  private readonly created?: string;

  constructor(readonly root: string) {
    this.id = shortHash(root);
    this.name = basename(root);
    this.uri = pathToFileURL(root).href;
    this.created = creationHash(root);
  }

  /** What a page may know of the folder. */
  describe(): ProjectDescription {
    return { id: this.id, name: this.name, uri: this.uri, fingerprint: folderFingerprint(this.root) };
  }

  async read(path: string): Promise<string | undefined> {
    return readText(await this.locate(path));
  }

  async readVersioned(path: string, known?: string): Promise<VersionedText> {
    const bytes = await readWholeFile(await this.locate(path));
    const version = bytes ? versionOf(bytes) : NO_FILE;
    return { version, text: bytes && version !== known ? decodeText(basename(path), bytes) : undefined };
  }

  async readConflict(path: string): Promise<string[]> {
    await this.locate(path);
    return conflictSides(this.root, path);
  }

  write(path: string, text: string): Promise<void> {
    return this.stage(path, text, (temporary, file) => retryWhileLocked(path, () => rename(temporary, file)));
  }

  writeIfUnchanged(path: string, text: string, version: string): Promise<string | undefined> {
    return this.stage(path, text, async (temporary, file) => {
      // eslint-disable-next-line no-restricted-syntax -- Loading it adds signal handlers, which only a writer should have.
      const { lock } = (await import('proper-lockfile')).default;
      let isLost = false;
      const unlock = await lock(file, { ...LOCK, onCompromised: () => (isLost = true) });
      try {
        const before = await statKey(file);
        if (((await ifPresent(versionOnDisk(file))) ?? NO_FILE) !== version) return undefined;
        return await retryWhileLocked(path, async () => {
          // Git and editors take no lock, and may have written since the version was checked.
          if ((await statKey(file)) !== before || isLost) return undefined;
          await rename(temporary, file);
          return versionOf(text);
        });
      } finally {
        if (!isLost) await unlock();
      }
    });
  }

  async patchIfUnchanged(path: string, patch: Patch, version: string): Promise<string | undefined> {
    const old = await this.readVersioned(path);
    if (old.version !== version) return undefined;
    const pieces = applyPatch(patch, old.text ?? '');
    checkFileSize(
      path,
      pieces.reduce((sum, { length }) => sum + length, 0),
    );
    return this.writeIfUnchanged(path, pieces.join(''), version);
  }

  /** Writes a file unless it exists, and says whether it did. Of two processes only one wins. */
  create(path: string, text: string): Promise<boolean> {
    return this.stage(path, text, async (temporary, file) => {
      try {
        // FAT drives and some shared folders have no links. Any other cause fails the copy too.
        await link(temporary, file).catch(() => copyFile(temporary, file, constants.COPYFILE_EXCL));
        return true;
      } catch (error) {
        if (hasCode(error, 'EEXIST')) return false;
        throw error;
      }
    });
  }

  async list(path: string): Promise<string[]> {
    const entries = (await ifPresent(readdir(await this.locate(path), { withFileTypes: true }))) ?? [];
    // A symbolic link among the results is skipped, so that its test can still be listed and deleted.
    return entries.filter((entry) => path !== RESULTS_FOLDER || !entry.isSymbolicLink()).map(({ name }) => name);
  }

  async remove(path: string): Promise<void> {
    await rm(await this.locate(path), { force: true });
  }

  async stat(path: string): Promise<FileStat | undefined> {
    const found = await ifPresent(stat(await this.locate(path)));
    return found && { size: found.size, modifiedAt: found.mtimeMs };
  }

  async readBytes(path: string, offset: number, length: number): Promise<Buffer | undefined> {
    const handle = await ifPresent(open(await this.locate(path)));
    if (!handle) return undefined;
    try {
      const buffer = Buffer.alloc(Math.max(0, Math.min(length, (await handle.stat()).size - offset)));
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, offset);
      return buffer.subarray(0, bytesRead);
    } finally {
      await handle.close();
    }
  }

  /** Removes the temporary files of writers that were killed. */
  async removeLeftovers(): Promise<void> {
    const sweep = async (folder: string, depth: number): Promise<void> => {
      if (!(await ifPresent(lstat(folder)))?.isDirectory()) return;
      for (const entry of (await ifPresent(readdir(folder, { withFileTypes: true }))) ?? []) {
        if (entry.isFile() && isLeftover(entry.name)) await rm(join(folder, entry.name), { force: true });
        else if (entry.isDirectory() && depth) await sweep(join(folder, entry.name), depth - 1);
      }
    };
    await sweep(join(this.root, dirname(RECORDS_PATH)), 0);
    await sweep(join(this.root, DATA_FOLDER), 2);
  }

  /** The absolute path of a file that is about to be written. Its folders are made, though never the project's own. */
  async prepare(path: string): Promise<string> {
    const file = await this.locate(path);
    let folder = this.root;
    for (const segment of path.split('/').slice(0, -1)) {
      folder = join(folder, segment);
      await mkdir(folder).catch((error: unknown) => hasCode(error, 'EEXIST') || Promise.reject(error as Error));
    }
    return file;
  }

  private async stage<T>(path: string, text: string, put: (temporary: string, file: string) => Promise<T>): Promise<T> {
    const file = await this.prepare(path);
    return withTemporary(file, text, (await ifPresent(stat(file)))?.mode, (temporary) => put(temporary, file));
  }

  /** A link could lead out of the project, or to a file in it that holds secrets. */
  private async locate(path: string): Promise<string> {
    this.checkRoot();
    const segments = path.split('/');
    for (let depth = 1; depth <= segments.length; depth++) {
      const partial = segments.slice(0, depth).join('/');
      if ((await ifPresent(lstat(join(this.root, partial))))?.isSymbolicLink()) {
        throw new Error(`${partial} is a symbolic link, which the inspector does not follow.`);
      }
    }
    return join(this.root, path);
  }

  private checkRoot(): void {
    const created = creationHash(this.root);
    if (created && created === this.created) return;
    const what = created ? 'was replaced by another folder' : 'was moved, renamed or deleted';
    throw new Error(`The project folder "${this.name}" ${what}. Put it back, or start the inspector again.`);
  }
}
