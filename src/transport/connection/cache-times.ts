export interface CacheTimes {
  /** How long a list stays fresh unless its server says otherwise; 60 s by default. */
  listTtlMs: number;
  /** Refreshes this close together collapse into one request; 2 s by default. */
  refreshThrottleMs: number;
}

export const DEFAULT_CACHE_TIMES: CacheTimes = { listTtlMs: 60_000, refreshThrottleMs: 2000 };
