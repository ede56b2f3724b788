import { parentPort } from 'node:worker_threads';
import { PRODUCT } from '../../model/product.js';

const said = new Set<string>();

/** Stderr is shared with the server, and agents keep it, so a lasting fault is reported one time. */
export function warnOnce(message: string): void {
  if (said.has(message)) return;
  said.add(message);
  // What a thread prints itself may be lost at exit.
  if (parentPort) parentPort.postMessage({ warning: message });
  else console.error(`${PRODUCT.name} tap: ${message}`);
}
