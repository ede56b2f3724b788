import type { CountTokens } from '../model/calls/tokens.js';
import { DEFAULT_RETENTION, type Retention } from '../store/store.js';
import { type CacheTimes, DEFAULT_CACHE_TIMES } from '../transport/connection/catalogue.js';

export interface InspectorOptions extends Partial<Retention>, CacheTimes {
  /** How long a server may stay silent during a call; 60 s by default. Progress restarts the wait. */
  timeoutMs: number;
  /** Counts the tokens in a text, in place of the built-in estimate. */
  countTokens?: CountTokens;
}

/** Without the retention limits: those default to what the store remembers. */
export const DEFAULT_OPTIONS: InspectorOptions = { ...DEFAULT_CACHE_TIMES, timeoutMs: 60_000 };
const NUMBERS = Object.keys({ ...DEFAULT_RETENTION, ...DEFAULT_OPTIONS });

export function checkOptions(options: Partial<InspectorOptions>): void {
  for (const [key, value] of Object.entries(options)) {
    if (key === 'countTokens') {
      if (value !== undefined && typeof value !== 'function') throw new TypeError('countTokens must be a function.');
    } else if (!NUMBERS.includes(key)) {
      throw new TypeError(`Unknown option "${key}". The options are ${NUMBERS.join(', ')} and countTokens.`);
    } else if (typeof value !== 'number' || !(value >= 0)) {
      throw new TypeError(`${key} must be a number, 0 or more.`);
    }
  }
}
