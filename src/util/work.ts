/** A long computation that yields wherever it may be interrupted. */
export type Work<T> = Generator<void, T, void>;

const SLICE_MS = 10;
const STEPS_PER_YIELD = 500;
let steps = 0;

/** Counts steps of about a microsecond, and says when it is time to yield: `if (isDue()) yield`. */
export function isDue(cost = 1): boolean {
  steps += cost;
  if (steps < STEPS_PER_YIELD) return false;
  steps = 0;
  return true;
}

export function finishNow<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Yields to the event loop through a MessageChannel, since a hidden tab throttles timers to one a second. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

/** Does the work in short tasks, so that the page stays responsive. */
export async function finishInSlices<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
  for (let since = performance.now(); ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - since < SLICE_MS) continue;
    await nextTask();
    signal?.throwIfAborted();
    since = performance.now();
  }
}
