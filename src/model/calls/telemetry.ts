import type { Failure } from '../types.js';

/** What started a call. */
export type CallTrigger = 'button' | 'keyboard' | 'rerun' | 'api' | 'app';

interface Refresh {
  type: 'tools-refresh' | 'prompts-refresh';
  reason: 'use' | 'user' | 'forced' | 'list-changed' | 'connected';
  usedCache: boolean;
  throttled: boolean;
  serverCount: number;
}

interface CallFacts {
  toolName: string;
  callId: string;
  trigger: CallTrigger;
}

interface CallEndFacts extends CallFacts {
  durationMs: number;
  /** The length of the result's JSON text. */
  outputSize: number;
}

/** The `detail` of `mcp-telemetry`. It never holds arguments, results or prompt text. */
export type TelemetryEvent = { sessionId: string | undefined; server: string } & (
  | Refresh
  | { type: 'tool-selected'; toolName: string }
  | ({ type: 'run-started' } & CallFacts)
  | ({ type: 'run-completed' } & CallEndFacts)
  | ({ type: 'run-failed'; errorCode: Failure | 'cancelled'; rpcCode?: number } & CallEndFacts)
  | { type: 'prompt-inserted'; promptName: string }
);
