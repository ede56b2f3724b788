/** Hashes only guide the pairing of items. What is paired is then compared in full, so a collision hides nothing. */
export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  // 31 bits, which an engine keeps without allocating.
  return (mixed ^ (mixed >>> 15)) >> 1;
}

export function hashOf(text: string, seed = 1, start = 0, end = text.length): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return mix(hash, end - start);
}
