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
}
