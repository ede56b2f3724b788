import { parentPort, workerData } from 'node:worker_threads';
import { NodeFiles } from '../node-files.js';
import { LogWriter } from './log-writer.js';
import { type Delivery, type SessionFacts, SessionLog } from './session-log.js';

/** Imported with `import()`, this module is a file of its own in the build, and so can start a thread. */
export const THREAD_URL = new URL(import.meta.url);

export interface ThreadData extends SessionFacts {
  root: string;
}

/** How much work some traffic is to log. */
export interface Load {
  messages: number;
  stderr: number;
}

export type ThreadTask = Delivery & { load: Load };

/** A warning, or the end of a task, with how many calls the log has by then. */
export type ThreadReport = { warning: string } | { load: Load; logged: number; isLast: boolean };

if (parentPort) {
  const port = parentPort;
  const { root, ...facts } = workerData as ThreadData;
  const writer = new LogWriter(new NodeFiles(root));
  const log = new SessionLog(writer, facts);
  port.on('message', ({ load, ...delivery }: ThreadTask) => {
    const isLast = delivery.steps.at(-1)?.kind === 'closed';
    void log
      .take(delivery)
      .then(() => port.postMessage({ load, logged: writer.logged, isLast } satisfies ThreadReport));
  });
}
