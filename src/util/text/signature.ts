// A signature is a Bloom filter of a text's trigrams. It can rule out a search term without reading the text.

const HASHES = 0x10000;
/** Gives a false-positive rate of one in six for each trigram. */
const BITS_PER_TRIGRAM = 5.5;

let seen: Uint8Array | undefined;

/** The hashes of a text's distinct trigrams. */
export function trigramsOf(text: string): number[] {
  const isSeen = (seen ??= new Uint8Array(HASHES));
  const trigrams: number[] = [];
  for (let at = 0, window = 0; at < text.length; at++) {
    window = ((window << 10) | (text.charCodeAt(at) % 1021)) & 0x3fffffff;
    const hash = Math.imul(window, 0x9e3779b1) >>> 16;
    if (at < 2 || isSeen[hash]) continue;
    isSeen[hash] = 1;
    trigrams.push(hash);
  }
  for (const hash of trigrams) isSeen[hash] = 0;
  return trigrams;
}

export function signatureOf(text: string): Uint8Array {
  const trigrams = trigramsOf(text);
  const bytes = new Uint8Array(Math.min(HASHES / 8, Math.ceil((trigrams.length * BITS_PER_TRIGRAM) / 8) + 1));
  for (const hash of trigrams) {
    const at = (hash >> 3) % bytes.length;
    bytes[at] = (bytes[at] ?? 0) | (1 << (hash & 7));
  }
  return bytes;
}

/** Tests the signature of `size` bytes at `start`. False means that the text surely lacks the term. */
export const mayContain = (bytes: Uint8Array, start: number, size: number, trigrams: number[]): boolean =>
  trigrams.every((hash) => (bytes[start + ((hash >> 3) % size)] ?? 0) & (1 << (hash & 7)));
