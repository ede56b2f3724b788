import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { OlderServer } from '../../transport/links/channel.js';
import { shortHash } from '../files/folder-fingerprint.js';
import { hasCode, UNWRITABLE } from '../system.js';
import type { StdioConfig } from './server-config.js';

/** A server can learn a new revision and keep its version. */
const KEPT_MS = 86_400_000;

/** A memory that cannot be used only costs another probe. */
function unlessUnusable(error: unknown): undefined {
  if (!hasCode(error, 'ENOENT', 'EEXIST', ...UNWRITABLE)) throw error;
  return undefined;
}

/** It lies in the temporary folder, since a one-off command leaves the project alone. */
export function olderServerOf({ command, args, cwd, root }: StdioConfig): OlderServer {
  const file = join(tmpdir(), `mcp-older-${shortHash(JSON.stringify([homedir(), root, cwd, command, args]))}`);
  const read = async (): Promise<string | undefined> =>
    Date.now() - (await stat(file)).mtimeMs < KEPT_MS ? readFile(file, 'utf8') : undefined;
  const write = async (mark: string): Promise<void> => {
    await rm(file, { force: true });
    if (mark) await writeFile(file, mark, { flag: 'wx', mode: 0o600 });
  };
  return { recall: () => read().catch(unlessUnusable), keep: (mark) => write(mark).catch(unlessUnusable) };
}
