import { randomBytes } from 'node:crypto';
import { constants, copyFile, link, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TestLibrary } from '../../project/tests/test-library.js';
import type { NodeFiles } from '../node-files.js';

const exists = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EEXIST';

/** Unlike a rename, a link fails when its target exists, so of two processes only one wins. */
async function createFile(file: string, text: string): Promise<boolean> {
  const temporary = join(dirname(file), `.${randomBytes(6).toString('hex')}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(temporary, text, { flag: 'wx' });
    // FAT drives and some shared folders have no links. Any other cause fails the copy too.
    await link(temporary, file).catch(() => copyFile(temporary, file, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if (exists(error)) return false;
    throw error;
  } finally {
    await rm(temporary, { force: true });
  }
}

export function nodeLibrary(files: NodeFiles): TestLibrary {
  return new TestLibrary(files, (path, text) => createFile(join(files.root, path), text));
}
