import { outputOf, outputText } from '../calls/content.js';
import { messageOf } from '../../util/errors.js';
import type { Outcome, Tool } from '../types.js';
import type { JsonObject } from '../../util/json/json.js';
import { boundValue, excerpt } from './excerpt.js';
import type { Matcher } from '../../util/patterns.js';
import { fillExpectation, findMismatches } from './expectations.js';
import type { PlannedCall } from './plan.js';
import { fillValue } from './references.js';
import type { StepResult } from './types.js';

/** A connected server. */
export interface TestServer {
  name: string;
  tools: Tool[];
  /** Resolves however the call ends, and promptly once `signal` aborts. */
  callTool(tool: Tool, input: JsonObject, options: { signal: AbortSignal; timeoutMs: number }): Promise<Outcome>;
}

export interface ReadyCall extends PlannedCall {
  server: TestServer;
  tool: Tool;
}

export interface TimeLimit {
  ms: number;
  /** What to say when it runs out. */
  message: string;
}

export function skippedStep({ number, frame, step }: PlannedCall): StepResult {
  return { step: number, testId: frame.nestedId, tool: step.tool, status: 'skipped' };
}

/** The connection's own timeout restarts on progress. This one does not. */
async function callWithin(call: ReadyCall, input: JsonObject, limit: TimeLimit, outer?: AbortSignal): Promise<Outcome> {
  if (limit.ms <= 0) throw new Error(limit.message);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), limit.ms);
  try {
    const signal = outer ? AbortSignal.any([outer, timeout.signal]) : timeout.signal;
    const outcome = await call.server.callTool(call.tool, input, { signal, timeoutMs: limit.ms });
    if (timeout.signal.aborted || outcome.failure === 'timeout') throw new Error(limit.message);
    if (outcome.status === 'cancelled') throw new Error('The call was cancelled.');
    if (outcome.failure === 'connection-lost') throw new Error(outcome.error?.message ?? 'The connection was lost.');
    return outcome;
  } finally {
    clearTimeout(timer);
  }
}

/** A tool error and a JSON-RPC error are answers that a test may expect. A malformed reply never is. */
export function isWellFormed({ failure, error }: Pick<Outcome, 'failure' | 'error'>): boolean {
  return !failure || failure === 'tool-error' || (failure === 'protocol-error' && error?.code !== undefined);
}

/** Makes one call and judges it. Whatever goes wrong is in the result. */
export async function runStep(
  call: ReadyCall,
  limit: TimeLimit,
  matcher: Matcher,
  signal?: AbortSignal,
): Promise<StepResult> {
  const { step, frame } = call;
  const result: StepResult = { ...skippedStep(call), server: call.server.name };
  try {
    const input = fillValue(step.input ?? {}, frame.results);
    const expect = fillExpectation(step.expect ?? {}, frame.results);
    result.input = boundValue(input);
    const start = performance.now();
    const outcome = await callWithin(call, input, limit, signal);
    const durationMs = Math.round(performance.now() - start);
    const output = { ...outputOf(outcome.result), error: outcome.error };
    const { structuredContent } = output;
    const text = outputText(output);
    const isError = outcome.status === 'failed';
    result.output = excerpt(text);
    result.structuredContent = boundValue(structuredContent);
    result.isError = isError;
    result.duration_ms = durationMs;
    if (step.as) frame.results.set(step.as, outcome.result ?? { error: outcome.error });
    const failures = isWellFormed(outcome)
      ? await findMismatches(expect, { text, structuredContent, isError, durationMs }, matcher)
      : [{ check: 'valid', message: excerpt(outcome.error?.message ?? 'The reply is malformed.') }];
    return failures.length ? { ...result, status: 'failed', failures } : { ...result, status: 'passed' };
  } catch (error) {
    return { ...result, status: 'error', error: excerpt(messageOf(error)) };
  }
}
