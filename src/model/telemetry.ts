import type { Failure } from './types.js';

/** What started a run. */
export type RunTrigger = 'button' | 'keyboard' | 'rerun' | 'api';

interface Refresh {
  type: 'tools-refresh' | 'prompts-refresh';
  reason: 'use' | 'user' | 'forced' | 'list-changed' | 'connected';
  usedCache: boolean;
  throttled: boolean;
  serverCount: number;
}

interface Run {
  toolName: string;
  callId: string;
  trigger: RunTrigger;
}

interface RunEnd extends Run {
  durationMs: number;
  /** The length of the result's JSON text. */
  outputSize: number;
}

/** The `detail` of `mcp-telemetry`. It never holds arguments, results or prompt text. */
export type TelemetryEvent = { sessionId: string | undefined; server: string } & (
  | Refresh
  | { type: 'tool-selected'; toolName: string }
  | ({ type: 'run-started' } & Run)
  | ({ type: 'run-completed' } & RunEnd)
  | ({ type: 'run-failed'; errorCode: Failure | 'cancelled'; rpcCode?: number } & RunEnd)
  | { type: 'prompt-inserted'; promptName: string }
);
