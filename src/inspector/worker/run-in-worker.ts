import type { Stoppable } from '../../model/stoppable.js';
import { CannotStopError, timeLimitMs } from '../../util/stopping.js';
import type { WorkerReport } from './worker.js';
import { features } from '../../features.js';

const BLOCKED = 'The page may not start a worker; its Content-Security-Policy needs "worker-src blob:"';

const cannotStop = (cause: string): Error => new CannotStopError(`Cannot check a pattern. ${cause}.`);

/** A worker can be ended, so no pattern freezes the page. */
export const runInWorker: Stoppable = async (name, ...args) => {
  const { WORKER_SOURCE } = await features.worker().catch(() => {
    throw cannotStop('The code for it did not load');
  });
  const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      try {
        worker = new Worker(url);
      } catch {
        return reject(cannotStop(BLOCKED));
      }
      worker.onerror = (event) => {
        event.preventDefault();
        reject(cannotStop(event.message || BLOCKED));
      };
      worker.onmessage = ({ data }: MessageEvent<WorkerReport>) => {
        if (data === 'ready') {
          worker?.postMessage([name, args]);
          timer = setTimeout(() => resolve('timeout'), timeLimitMs(args));
        } else if ('error' in data) reject(new Error(data.error));
        else resolve(data.value as never);
      };
    });
  } finally {
    clearTimeout(timer);
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
};
