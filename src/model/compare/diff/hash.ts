const LANE = 2 ** 26;

function stir(lane: number): number {
  const stirred = Math.imul(lane ^ (lane >>> 16), 0x7feb352d);
  return Math.imul(stirred ^ (stirred >>> 15), 0x846ca68b) >>> 6;
}

/**
 * Hashes guide the pairing of items, and what is paired is then compared in full. They have 52 bits: with 32, two long
 * lists would be likely to hold a false pair, which shifts all the others.
 */
export function hashOf(text: string, seed = 1, start = 0, end = text.length): number {
  let high = Math.imul(seed / LANE, 0x9e3779b1);
  let low = Math.imul(seed % LANE, 0x85ebca6b);
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code ^ (low >>> 15), 0x5bd1e995);
    low = Math.imul(low ^ code ^ (high >>> 13), 0x01000193);
  }
  return stir(high + end - start) * LANE + stir(low);
}

/** The hash of two hashes, in this order. */
export function mix(first: number, second: number): number {
  const high = Math.imul(first / LANE, 0x9e3779b1) + Math.floor(second / LANE);
  const low = Math.imul(first % LANE, 0x85ebca6b) + (second % LANE);
  return stir(high) * LANE + stir(low ^ Math.imul(high, 0x5bd1e995));
}

const SAMPLED = 2000;

/** The hash of a text's length and its two ends, so that a huge item does not stop the page. */
export function sampleHash(text: string, seed = 1): number {
  if (text.length <= 2 * SAMPLED) return hashOf(text, seed);
  return hashOf(text, hashOf(text, mix(seed, text.length), 0, SAMPLED), text.length - SAMPLED);
}
