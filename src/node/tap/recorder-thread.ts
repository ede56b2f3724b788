import { parentPort, workerData } from 'node:worker_threads';
import { NodeFiles } from '../node-files.js';
import { LogWriter } from './log-writer.js';
import { type Delivery, type SessionFacts, SessionLog } from './session-log.js';

/** Imported with `import()`, this module is a file of its own in the build, and so can start a thread. */
export const THREAD_URL = new URL(import.meta.url);

export interface ThreadData extends SessionFacts {
  root: string;
}

/** A warning, or the end of a delivery: how many bytes it had, and whether it was the last. */
export type ThreadReport = { warning: string } | { taken: number; isLast: boolean };

if (parentPort) {
  const port = parentPort;
  const { root, ...facts } = workerData as ThreadData;
  const log = new SessionLog(new LogWriter(new NodeFiles(root)), facts);
  port.on('message', (delivery: Delivery) => {
    const report: ThreadReport = { taken: delivery.bytes.length, isLast: delivery.steps.at(-1)?.kind === 'closed' };
    void log.take(delivery).then(() => port.postMessage(report));
  });
}
