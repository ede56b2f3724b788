import { checksum } from '../../util/checksum.js';
import { isDue, type Work } from '../../util/work.js';
import { compare } from '../../util/compare.js';

// Git merges two insertions only if an unchanged line lies between them. So each list has a fixed number of slots,
// separated by blank lines, and an item is hashed to one by its key. An item has a leading comma, so adding it changes
// no other line.

const SLOTS = 32;

export interface Item {
  key: string;
  pieces: string[];
}

/** The high bits of a product, since ids that differ only at their end have close checksums. */
const slotOf = (key: string): number => (Math.imul(checksum(key), 0x9e3779b1) >>> 0) / (2 ** 32 / SLOTS);

/** The pieces of a JSON array or object whose closing bracket stands at `margin`. The first item stays first, and has no comma. */
export function* layOut([first, ...items]: Item[], [open, close]: '[]' | '{}', margin: string): Work<string[]> {
  if (!first) return [`${open}${close}`];
  const slots = Array.from({ length: SLOTS }, (): Item[] => []);
  for (const item of items) {
    slots[Math.floor(slotOf(item.key))]?.push(item);
    if (isDue()) yield;
  }
  const pieces = [`${open}\n${margin}  `];
  for (const piece of first.pieces) pieces.push(piece);
  for (const slot of slots) {
    pieces.push('\n');
    for (const item of slot.sort((a, b) => compare(a.key, b.key))) {
      pieces.push(`\n${margin}, `);
      for (const piece of item.pieces) pieces.push(piece);
    }
    yield;
  }
  pieces.push(`\n${margin}${close}`);
  return pieces;
}
