import { parentPort } from 'node:worker_threads';
import { PRODUCT } from '../../model/product.js';

const said = new Set<string>();

export function warn(message: string): void {
  // What a thread prints itself may be lost at exit.
  if (parentPort) parentPort.postMessage({ warning: message });
  else console.error(`${PRODUCT.name} tap: ${message}`);
}

/** Stderr is shared with the server, and agents keep it, so a lasting fault is reported one time. */
export function warnOnce(message: string): void {
  if (!said.has(message)) warn(message);
  said.add(message);
}
