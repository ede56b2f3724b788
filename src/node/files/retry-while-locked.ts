import { setTimeout as sleep } from 'node:timers/promises';
import { IS_WINDOWS } from '../system.js';

const TIMEOUT_MS = 4000;
const RETRY_MS = 25;
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];

/** Windows cannot replace a file while any program has it open: a virus scanner, an editor, or a reader of ours. */
export async function retryWhileLocked<T>(path: string, replace: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + TIMEOUT_MS; ; await sleep(RETRY_MS)) {
    try {
      return await replace();
    } catch (cause) {
      const { code = '' } = cause as NodeJS.ErrnoException;
      if (!IS_WINDOWS || !IN_USE.includes(code)) throw cause;
      if (Date.now() > deadline) {
        throw new Error(`Cannot replace ${path} (${code}). It is read-only, or another program has it open.`, {
          cause,
        });
      }
    }
  }
}
