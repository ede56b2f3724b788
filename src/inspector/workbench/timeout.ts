import { service } from '../service.js';
import { workbenchOf } from './workbench.js';

const KEY = 'timeout-ms';

/** The timeout that the user sets beside Execute. It is remembered per store, and comes back with that field. */
export const timeoutOf = service('timeout', 'history', (core) => {
  const { saved } = workbenchOf(core);
  const apply = (timeoutMs: number): void => void (core.options = { ...core.options, timeoutMs });
  const remembered = Number(saved.get(KEY));
  if (remembered > 0) apply(remembered);
  return {
    get ms(): number {
      return core.options.timeoutMs;
    },
    choose(ms: number): void {
      saved.set(KEY, String(ms));
      apply(ms);
    },
  };
});
