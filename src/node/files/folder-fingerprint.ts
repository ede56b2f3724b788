import { createHash } from 'node:crypto';
import { type BigIntStats, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FolderFingerprint } from '../../host/protocol.js';
import { IS_WINDOWS } from '../system.js';

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

const statOf = (path: string): BigIntStats | undefined => statSync(path, { bigint: true, throwIfNoEntry: false });
const andParents = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...andParents(dirname(path))]);

/** Where a system cannot be asked for a time of birth, Node gives every file the time of its last change instead. */
function hasBirthTime(path: string): boolean {
  const found = statOf(path);
  return found?.birthtimeNs !== found?.ctimeNs;
}

/**
 * Tells a folder from a later one at its path. Most systems reuse inode numbers at once, so those come second. NTFS does
 * the opposite: its ids are new, but a folder inherits the time of birth of one that just had its name.
 */
export function creationHash(path: string): string | undefined {
  const found = statOf(path);
  if (!found) return undefined;
  return shortHash(String((!IS_WINDOWS && andParents(path).some(hasBirthTime) && found.birthtimeNs) || found.ino));
}

function originHash(gitFolder: string): string | undefined {
  const config = join(gitFolder, 'config');
  // In a worktree or a submodule, `.git` is a file.
  if (!statOf(gitFolder)?.isDirectory() || !statOf(config)?.isFile()) return undefined;
  const [, url] = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m.exec(readFileSync(config, 'utf8')) ?? [];
  // The SSH and HTTPS addresses of one repository give one hash.
  return url && shortHash(url.replace(/^(\w+:\/\/)?([^@/]*@)?|(\.git)?\/?$/g, '').replace(':', '/'));
}

/** What tells this project from another that had its path before. Nothing is written, and git is not run. */
export function folderFingerprint(root: string): FolderFingerprint {
  const git = andParents(root)
    .map((folder) => join(folder, '.git'))
    .find(statOf);
  return { folder: creationHash(root) ?? '', repository: git && creationHash(git), origin: git && originHash(git) };
}
