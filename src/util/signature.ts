// A signature is a Bloom filter of a text's three-letter pieces. It can tell that the text lacks a term, without the text.

const HASHES = 0x10000;
/** With this many, a piece that is absent seems present one time in six. */
const BITS_PER_PIECE = 5.5;

let seen: Uint8Array | undefined;

/** The hashes of a text's distinct pieces. */
export function piecesOf(text: string): number[] {
  const isSeen = (seen ??= new Uint8Array(HASHES));
  const pieces: number[] = [];
  for (let at = 0, window = 0; at < text.length; at++) {
    window = ((window << 10) | (text.charCodeAt(at) % 1021)) & 0x3fffffff;
    const hash = Math.imul(window, 0x9e3779b1) >>> 16;
    if (at < 2 || isSeen[hash]) continue;
    isSeen[hash] = 1;
    pieces.push(hash);
  }
  for (const hash of pieces) isSeen[hash] = 0;
  return pieces;
}

export function signatureOf(text: string): Uint8Array {
  const pieces = piecesOf(text);
  const bytes = new Uint8Array(Math.min(HASHES / 8, Math.ceil((pieces.length * BITS_PER_PIECE) / 8) + 1));
  for (const hash of pieces) {
    const at = (hash >> 3) % bytes.length;
    bytes[at] = (bytes[at] ?? 0) | (1 << (hash & 7));
  }
  return bytes;
}

/** Whether the text whose signature is `size` bytes from `start` may hold a term with these pieces. */
export const mayHold = (bytes: Uint8Array, start: number, size: number, pieces: number[]): boolean =>
  pieces.every((hash) => (bytes[start + ((hash >> 3) % size)] ?? 0) & (1 << (hash & 7)));
