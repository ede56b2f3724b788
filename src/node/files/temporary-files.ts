import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '../system.js';

/** Earlier versions left the process id out. */
const TEMPORARY_NAME = /^\.(?:(\d+)-)?[\da-f]{12}\.tmp$/;

/** Writes the text beside `file`, for `use` to put in its place. Whatever is left of it is removed. */
export async function withTemporary<T>(
  file: string,
  text: string,
  mode: number | undefined,
  use: (temporary: string) => Promise<T>,
): Promise<T> {
  const temporary = join(dirname(file), `.${process.pid}-${randomBytes(6).toString('hex')}.tmp`);
  try {
    await writeFile(temporary, text, { flag: 'wx', mode });
    return await use(temporary);
  } finally {
    await rm(temporary, { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Whether this is the name of a temporary file of ours whose writer is gone. */
export function isLeftover(name: string): boolean {
  const match = TEMPORARY_NAME.exec(name);
  return match !== null && !(match[1] && isRunning(Number(match[1])));
}
