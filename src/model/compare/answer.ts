import type { Body, Call } from '../types.js';
import { type Clock, MINUTE } from './times.js';

/** The process or the connection that a call went to. */
export interface RunFacts {
  startedAt?: number;
  /** The project folder, as a `file://` URI. */
  project?: string;
  /** Where the server's data came from. It differs once the server is made scratch. */
  data?: string;
  /** Each id of the rated answer's setup, with the one that took its place when that setup was replayed. */
  carried?: [was: string, now: string][];
}

/** What is compared of a call. A `CallWithBody` is one. */
export interface Answer {
  call: Pick<Call, 'status' | 'failure' | 'startedAt' | 'durationMs'>;
  body: Pick<Body, 'result' | 'error'> & Partial<Pick<Body, 'input'>>;
  run?: RunFacts;
}

/** How long a run is taken to have lasted before its call, if nobody noted that. */
const ASSUMED_LEAD_MS = 2 * MINUTE;

export function clockOf({ call: { startedAt, durationMs }, run }: Answer): Clock {
  return { since: run?.startedAt ?? startedAt - ASSUMED_LEAD_MS, start: startedAt, end: startedAt + (durationMs ?? 0) };
}
