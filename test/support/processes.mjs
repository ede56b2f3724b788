import { readFileSync } from 'node:fs';

export const POSIX_ONLY = { skip: process.platform === 'win32' };

export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // An orphan stays a zombie where nothing reaps it, and can still be signalled.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    if (['ESRCH', 'ENOENT'].includes(error.code)) return false;
    throw error;
  }
}
