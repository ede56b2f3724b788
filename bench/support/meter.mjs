import { setTimeout as sleep } from 'node:timers/promises';

/** Two windows outlast the work that a page puts off for half a second. */
const QUIET = { windowMs: 300, cpuMs: 3 };
const SETTLE_MS = 10_000;
const DONE_MS = 90_000;

/** Reads what a page costs, from outside it. */
export async function meterOf(page) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });

  async function cpu() {
    const { metrics } = await cdp.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  }

  /** Waits until the main thread is quiet, and returns its CPU time so far. */
  async function settle() {
    let before = await cpu();
    for (const deadline = Date.now() + SETTLE_MS; ;) {
      await sleep(QUIET.windowMs);
      const now = await cpu();
      if (now - before < QUIET.cpuMs || Date.now() > deadline) return now;
      before = now;
    }
  }

  /** The main thread's milliseconds from `action` until it is quiet and `isDone`. That check is not counted. */
  async function cpuOf(action, isDone) {
    // One peer's status dot pulses without end, which costs CPU whatever the user does.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) {
        if (animation.effect.getTiming().iterations === Infinity) animation.cancel();
      }
    });
    let from = await settle();
    let total = 0;
    await action();
    for (const deadline = Date.now() + DONE_MS; Date.now() < deadline; from = await cpu()) {
      total += (await settle()) - from;
      if (await isDone()) return total;
    }
    throw new Error('The page never showed the outcome of the measured action.');
  }

  /** Megabytes of JavaScript heap, after a collection. */
  async function heap() {
    await cdp.send('HeapProfiler.collectGarbage');
    return (await cdp.send('Runtime.getHeapUsage')).usedSize / 1e6;
  }

  return { settle, cpuOf, heap };
}
