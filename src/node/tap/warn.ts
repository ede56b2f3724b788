import { PRODUCT } from '../../model/product.js';

const said = new Set<string>();

/** Stderr is shared with the server, and agents keep it, so a lasting fault is reported one time. */
export function warnOnce(message: string): void {
  if (!said.has(message)) console.error(`${PRODUCT.name} tap: ${message}`);
  said.add(message);
}
