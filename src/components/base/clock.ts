import { Demand, Revision } from '../../util/signals.js';

/** Gives a `Date.now` that makes its caller render again every `everyMs`, while the page is visible. */
export function clock(everyMs: number): () => number {
  const ticks = new Revision();
  const tick = (): void => void (document.hidden || ticks.changed());
  const demand = new Demand(() => {
    const timer = setInterval(tick, everyMs);
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  });
  return () => {
    demand.join();
    ticks.read();
    return Date.now();
  };
}
