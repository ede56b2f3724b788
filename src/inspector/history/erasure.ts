import { clearWebStorage } from '../../store/web-storage.js';
import { batch } from '../../util/signals.js';
import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import { jobsOf } from '../jobs/jobs.js';
import { logOf } from '../log/log.js';

/** These hold no history: they keep the page's servers, options and listeners working. Every other service is dropped. */
const LASTING = [
  'problems',
  'settings',
  'log',
  'telemetry',
  'servers',
  'heldServers',
  'serverAlerts',
  'questions',
  'sync',
  'watching',
  'watchStatus',
];

/** Stops what could write to the store again. */
function stopWork(core: Core): void {
  jobsOf(core).current?.cancel();
  for (const call of activeCallsOf(core).active) call.cancel();
}

/** Clears what this tab holds of an erased store, in memory and on screen. */
function forgetAll(core: Core): void {
  stopWork(core);
  batch(() => {
    for (const name of core.services.keys()) if (!LASTING.includes(name)) core.services.delete(name);
    logOf(core).erase();
    core.problem.value = undefined;
    core.renew();
  });
}

/** Each tab's part in an erasure, whichever tab began it. */
export async function follow(core: Core, stage: 'begun' | 'done'): Promise<void> {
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
