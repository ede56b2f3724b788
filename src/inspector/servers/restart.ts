import { effect } from '../../util/signals.js';
import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import type { Server } from './server.js';

/** Resolves once the signals that `isSo` reads make it true. */
export async function until(isSo: () => boolean): Promise<void> {
  let stop = (): void => {};
  await new Promise<void>((resolve) => (stop = effect(() => void (isSo() && resolve()))));
  stop();
}

/** A restart would cut these off. */
export const hasCalls = (core: Core, server: Server): boolean => activeCallsOf(core).runningOn(server.name).length > 0;

/** Whether a stdio server's code has changed since its process started. */
export async function isOutdated({ live, isRestartable, target }: Server): Promise<boolean> {
  if (!live || !isRestartable) return false;
  const age = await target.hosted?.sourceAge?.();
  return age !== undefined && Date.now() - age >= live.openedAt;
}
