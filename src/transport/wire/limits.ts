import { formatSize } from '../../util/format.js';

export const MAX_MESSAGE_BYTES = 100_000_000;
/** Far below the depth at which `JSON.stringify`, IndexedDB or a renderer runs out of stack. */
export const MAX_JSON_DEPTH = 256;

export const TOO_LARGE = `The server sent a message over the limit of ${formatSize(MAX_MESSAGE_BYTES)}.`;
export const TOO_DEEP = `The server sent JSON nested deeper than the limit of ${MAX_JSON_DEPTH} levels. The rest was cut.`;

/** Replaces whatever lies past the depth limit with a note, and says whether there was any. */
export function cutDeepValues(value: object, depth = 1): boolean {
  let wasCut = false;
  for (const [key, child] of Object.entries(value)) {
    if (typeof child !== 'object' || child === null) continue;
    if (depth >= MAX_JSON_DEPTH) wasCut = Reflect.set(value, key, '[cut: nested too deeply]');
    else if (cutDeepValues(child as object, depth + 1)) wasCut = true;
  }
  return wasCut;
}
