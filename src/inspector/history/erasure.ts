import { eraseFromDisk } from '../../store/open-store.js';
import { clearWebStorage } from '../../store/web-storage.js';
import { batch } from '../../util/signals.js';
import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import { jobsOf } from '../jobs/jobs.js';
import { logOf } from '../log/message-log.js';

/** Stops what could write to the store again. */
function stopWork(core: Core): void {
  jobsOf(core).current?.cancel();
  for (const call of activeCallsOf(core).active) call.cancel();
}

/** Clears what this tab holds of an erased store, in memory and on screen. */
function forgetAll(core: Core): void {
  stopWork(core);
  batch(() => {
    jobsOf(core).current = undefined;
    logOf(core).erase();
    core.problem.value = undefined;
    core.resetHistory();
  });
}

/** Runs in every tab at each stage of an erasure, whichever tab began it. */
export async function followErasure(core: Core, stage: 'begun' | 'done'): Promise<void> {
  if (stage === 'begun') return stopWork(core);
  try {
    if (!core.isInMemory) await clearWebStorage(core.storeName);
  } catch (error) {
    // A page that is denied storage has none to clear.
    if ((error as Error).name !== 'SecurityError') throw error;
  } finally {
    forgetAll(core);
  }
}

export async function erase(core: Core): Promise<void> {
  core.announceLogout();
  if (!core.isInMemory) return core.store.erase();
  core.leaveStore();
  if (core.options.storage !== 'memory') await eraseFromDisk(core.storeName, core.report);
}
