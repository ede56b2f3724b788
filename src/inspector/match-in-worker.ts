import { MATCH_LIMIT_MS, type Matcher } from '../model/saved-tests/expectations.js';

// It says when it starts, so that a slow start on a busy machine is not blamed on the pattern.
const SOURCE = `onmessage = ({ data: [pattern, text] }) => {
  postMessage('started');
  postMessage(new RegExp(pattern).test(text));
};`;
const BLOCKED = 'The page may not start a worker; its Content-Security-Policy needs "worker-src blob:"';

/** A saved test's `matches` in a page. The worker can be ended, so no pattern freezes the page. */
export const matchInWorker: Matcher = async (pattern, text) => {
  const url = URL.createObjectURL(new Blob([SOURCE], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      worker = new Worker(url);
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`Cannot check "matches". ${event.message || BLOCKED}.`));
      };
      worker.onmessage = ({ data }: MessageEvent<boolean | 'started'>) => {
        if (data === 'started') timer = setTimeout(() => resolve('timeout'), MATCH_LIMIT_MS);
        else resolve(data);
      };
      worker.postMessage([pattern, text]);
    });
  } finally {
    clearTimeout(timer);
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
};
