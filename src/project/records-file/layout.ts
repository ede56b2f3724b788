import { checksum } from '../../util/checksum.js';
import { isDue, type Work } from '../../util/work.js';
import { compare } from '../../util/compare.js';

// Git merges two insertions only if an unchanged line lies between them. So each list has a fixed number of line
// breaks, and an item goes to the one that its key picks. An item brings its own comma, and so changes no other line.

const PLACES = 32;

export interface Item {
  key: string;
  pieces: string[];
}

/** The high bits of a product, since ids that differ only at their end have close checksums. */
const placeOf = (key: string): number => (Math.imul(checksum(key), 0x9e3779b1) >>> 0) / (2 ** 32 / PLACES);

/** The pieces of a JSON array or object whose closing bracket stands at `margin`. The first item stays first, and has no comma. */
export function* layingOut([first, ...items]: Item[], [open, close]: '[]' | '{}', margin: string): Work<string[]> {
  if (!first) return [`${open}${close}`];
  const places = Array.from({ length: PLACES }, (): Item[] => []);
  for (const item of items) {
    places[Math.floor(placeOf(item.key))]?.push(item);
    if (isDue()) yield;
  }
  const pieces = [`${open}\n${margin}  `];
  for (const piece of first.pieces) pieces.push(piece);
  for (const place of places) {
    pieces.push('\n');
    for (const item of place.sort((a, b) => compare(a.key, b.key))) {
      pieces.push(`\n${margin}, `);
      for (const piece of item.pieces) pieces.push(piece);
    }
    yield;
  }
  pieces.push(`\n${margin}${close}`);
  return pieces;
}
