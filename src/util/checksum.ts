import type { Work } from './work.js';

const SEED = 0x811c9dc5;
const STEP = 1 << 18;

/** FNV-1a. Good for detecting edits and for hashing keys; not collision-resistant. */
export function checksum(text: string, sum = SEED): number {
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

/** The length and checksum of the joined pieces, however the text is split. */
export function* fingerprintOf(pieces: readonly string[]): Work<string> {
  let [sum, length] = [SEED, 0];
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += STEP) yield void (sum = checksum(piece.slice(at, at + STEP), sum));
    length += piece.length;
  }
  return `${length}:${sum}`;
}
