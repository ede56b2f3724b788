import type { CountTokens } from '../model/calls/tokens.js';
import type { HistorySource } from '../model/source/history-source.js';
import type { JsonObject } from '../util/json/json.js';
import { DEFAULT_RETENTION, type Retention } from '../store/store.js';
import { type CacheTimes, DEFAULT_CACHE_TIMES } from '../transport/connection/cache-times.js';

export interface InspectorOptions extends Partial<Retention>, CacheTimes {
  /** How long a server may stay silent during a call; 60 s by default. Progress restarts the wait. */
  timeoutMs: number;
  /** Counts the tokens in a text, in place of the built-in estimate. */
  countTokens?: CountTokens;
  /** The zone in which times are shown, such as `UTC` or `Europe/Berlin`; the user's own by default. */
  timeZone?: string;
  /** The host's backend, which then owns the history. */
  source?: HistorySource;
  /** With `memory` nothing reaches the disk. It must be set before the store is first used. */
  storage?: 'memory';
  /** Asked before each call of a tool that the inspector makes. On false, or a rejection, nothing is sent. */
  beforeCall?: (call: { server: string; tool: string; input: JsonObject }) => boolean | void | Promise<boolean | void>;
}

/** Without the retention limits: those default to what the store remembers. */
export const DEFAULT_OPTIONS: InspectorOptions = { ...DEFAULT_CACHE_TIMES, timeoutMs: 60_000 };
const NUMBERS = Object.keys({ ...DEFAULT_RETENTION, ...DEFAULT_OPTIONS });

/** The first three are required. */
const SOURCE_METHODS = ['listCalls', 'getCall', 'listSessions', 'saveReview', 'stats', 'facets', 'subscribe'];
const FUNCTIONS = ['countTokens', 'beforeCall'];

function checkFunction(name: string, value: unknown, isOptional = true): void {
  if (typeof value !== 'function' && !(isOptional && value === undefined))
    throw new TypeError(`${name} must be a function.`);
}

function checkTimeZone(timeZone: string | undefined): void {
  try {
    if (timeZone !== undefined) new Intl.DateTimeFormat('en', { timeZone });
  } catch (cause) {
    throw new TypeError(`timeZone must be a name such as "UTC" or "Europe/Berlin", not "${timeZone}".`, { cause });
  }
}

export function checkOptions(options: Partial<InspectorOptions>): void {
  for (const [key, value] of Object.entries(options) as [string, unknown][]) {
    if (FUNCTIONS.includes(key)) checkFunction(key, value);
    else if (key === 'timeZone') checkTimeZone(value as string);
    else if (key === 'storage') {
      if (value !== undefined && value !== 'memory') throw new TypeError('storage must be "memory", or be left out.');
    } else if (key === 'source') {
      if (value === undefined) continue;
      for (const [at, name] of SOURCE_METHODS.entries())
        checkFunction(`source.${name}`, (value as JsonObject | null)?.[name], at > 2);
    } else if (!NUMBERS.includes(key)) {
      throw new TypeError(
        `Unknown option "${key}". The options are ${[...NUMBERS, ...FUNCTIONS].join(', ')}, source, storage and timeZone.`,
      );
    } else if (typeof value !== 'number' || !(value >= 0)) {
      throw new TypeError(`${key} must be a number, 0 or more.`);
    }
  }
}
