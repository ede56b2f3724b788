import { matcherOver, PATTERN_LIMIT_MS, type TestStoppably } from '../../util/patterns.js';

// It says when it starts, so that a slow start on a busy machine is not blamed on the pattern.
const SOURCE = `onmessage = ({ data: jobs }) => {
  postMessage('started');
  postMessage(jobs.map(([pattern, text]) => pattern.test(text)));
};`;
const BLOCKED = 'The page may not start a worker; its Content-Security-Policy needs "worker-src blob:"';

/** A worker can be ended, so no pattern freezes the page. */
export const testInWorker: TestStoppably = async (jobs) => {
  const url = URL.createObjectURL(new Blob([SOURCE], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      worker = new Worker(url);
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`Cannot check a pattern. ${event.message || BLOCKED}.`));
      };
      worker.onmessage = ({ data }: MessageEvent<boolean[] | 'started'>) => {
        if (data === 'started') timer = setTimeout(() => resolve('timeout'), PATTERN_LIMIT_MS);
        else resolve(data);
      };
      worker.postMessage(jobs);
    });
  } finally {
    clearTimeout(timer);
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
};

export const matchInWorker = matcherOver(testInWorker);
