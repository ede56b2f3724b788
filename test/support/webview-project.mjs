import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepo } from './cli.mjs';

/** The entry of webview-server.mjs in a config. */
export const abacus = (...args) => ({
  command: process.execPath,
  args: [inRepo('test/support/webview-server.mjs'), ...args],
});

/** The ids of the processes of that server which were started in a folder. */
export function started(folder) {
  const file = join(folder, 'pids');
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(Number) : [];
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}

export const running = (folder) => started(folder).filter(isAlive);
