import type { CallTrigger } from '../../model/calls/telemetry.js';
import type { Tool } from '../../model/types.js';

export interface CallOptions {
  /** Aborting cancels the call. */
  signal?: AbortSignal;
  /** Overrides the inspector's `timeoutMs` for this call. */
  timeoutMs?: number;
  /** @internal The user did not start it. */
  unasked?: true;
}

export interface ToolCall extends CallOptions {
  /** May be left out when there is only one server. */
  server?: string;
  tool: string;
  /** JSON text or an object. */
  input?: string | object;
  /** @internal */
  trigger?: CallTrigger;
  /** @internal */
  asTask?: boolean;
  /** @internal The stored definition that the user saw. Nothing is sent if the server's own is another. */
  asStored?: Tool;
}
