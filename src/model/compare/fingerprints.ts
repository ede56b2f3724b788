import type { JsonNode, JsonTree } from '../../util/json/tree.js';
import { isDue, type Work } from '../../util/work.js';
import { hashText, type Context } from './compare-text.js';
import { hashOf, mix } from './hash.js';
import type { Place } from './place.js';

/** Shorter text holds no UUID and no time. */
const SHORTEST_VOLATILE = 10;
const SEEDS = { object: 2, array: 3, string: 5, literal: 7 };

/** The two hashes of `hashText`, for each value of a tree. Neither covers what is ignored. */
export class Fingerprints {
  readonly exact: Float64Array;
  readonly masked: Float64Array;
  private readonly isTaken: Uint8Array;

  constructor(
    { size }: JsonTree,
    private readonly context: Context,
  ) {
    this.exact = new Float64Array(size);
    this.masked = new Float64Array(size);
    this.isTaken = new Uint8Array(size);
  }

  /** Hashes all that an object or array holds. */
  *take(node: JsonNode, place: Place | undefined): Work<void> {
    if (this.isTaken[node.index]) return;
    this.isTaken[node.index] = 1;
    let exact = SEEDS[node.type];
    let masked = exact;
    for (const child of node.children) {
      const { type, index, key = '', value } = child;
      const childPlace = place?.mayIgnore ? place.child(child.key ?? 0) : undefined;
      if (childPlace?.isIgnored) continue;
      if (type === 'object' || type === 'array') yield* this.take(child, childPlace);
      else if (value.length < SHORTEST_VOLATILE) this.exact[index] = this.masked[index] = hashOf(value, SEEDS[type]);
      else {
        const hashes = yield* hashText(value, this.context);
        this.exact[index] = mix(hashes.exact, SEEDS[type]);
        this.masked[index] = mix(hashes.masked, SEEDS[type]);
      }
      exact = mix(hashOf(key, exact), this.exact[index] ?? 0);
      masked = mix(hashOf(key, masked), this.masked[index] ?? 0);
      if (isDue()) yield;
    }
    this.exact[node.index] = exact;
    this.masked[node.index] = masked;
  }
}
