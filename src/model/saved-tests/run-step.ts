import { outputOf, outputText } from '../calls/content.js';
import { dataOf } from '../calls/data.js';
import { spellingsOfFolder } from '../compare/tokens.js';
import { messageOf } from '../../util/errors.js';
import type { Destination } from '../policy/permission.js';
import { markedSecrets } from '../secrets/marked-inputs.js';
import { SecretSet } from '../secrets/secret-set.js';
import { HIDDEN } from '../servers/redact.js';
import type { Outcome, Tool } from '../types.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { boundValue, excerpt } from './excerpt.js';
import { type Answer, fillExpectation, findMismatches, matcherFor } from './expectations.js';
import type { Stoppable } from '../stoppable.js';
import { upgradeExpectation } from './like/placeholders.js';
import { type Rewrite, rewriterOf } from './like/update.js';
import type { Frame, PlannedCall } from './plan.js';
import type { Sample } from './propose/sample.js';
import { ROOTS_HINT, type RunQuestions, StepQuestions } from './questions.js';
import { ENV, fillValue, MissingValueError, type Scope } from './references.js';
import { inputSecrets } from './secrets/test-secrets.js';
import type { Mismatch, StepResult } from './types.js';
import { fillInput } from './variables.js';

export interface CallLimits {
  signal: AbortSignal;
  timeoutMs: number;
  isHurried?: boolean;
}

/** A connected server. */
export interface TestServer extends Destination {
  tools: Tool[];
  /** What the user should know of how it was chosen. */
  note?: string;
  /** When connecting began. */
  openedAt?: number;
  /** The run folder of its process. */
  runDir?: string;
  /** Resolves however the call ends, and promptly once `signal` aborts. */
  callTool(tool: Tool, input: JsonObject, options: CallLimits): Promise<Outcome>;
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

/** A step that failed on nothing but `like` and `text`. */
export interface LikeUpdate {
  call: PlannedCall;
  sample: Sample;
  rewrite: Rewrite;
  /** How the old one failed. */
  changes: Mismatch[];
  /** What the run has sent that no file may hold. */
  secrets: string[];
}

export interface StepContext {
  limit: TimeLimit;
  stoppable: Stoppable;
  questions: RunQuestions;
  projectUri?: string;
  signal?: AbortSignal;
  /** Skips the step if a value that it refers to never came. */
  isOptional?: boolean;
  isHurried?: boolean;
  onUpdate?(update: LikeUpdate): void;
  onSample?(call: PlannedCall, sample: Sample): void;
}

const URL_REQUIRED = -32042;

export function skippedStep({ number, frame, step }: PlannedCall): StepResult {
  return { step: number, testId: frame.nestedId, tool: step.tool, status: 'skipped' };
}

/** A tool error and a JSON-RPC error are answers that a test may expect. A malformed reply never is. */
export function isWellFormed({ failure, error }: Pick<Outcome, 'failure' | 'error'>): boolean {
  return !failure || failure === 'tool-error' || (failure === 'protocol-error' && error?.code !== undefined);
}

/** Makes the call, and notes its logs in `result`. Throws when there is no answer to judge. */
async function callWithin(
  call: ReadyCall,
  input: JsonObject,
  { limit, questions, isHurried, signal: outer }: StepContext,
  result: StepResult,
): Promise<Outcome> {
  if (limit.ms <= 0) throw new Error(limit.message);
  // The connection's own timeout restarts on progress. This one does not.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), limit.ms);
  const { results, secrets } = call.frame;
  const asked = (questions.step = new StepQuestions(call.step.answers ?? [], (written, form) => {
    const schema = { properties: { content: form } };
    const answer = fillInput(written, schema, results);
    for (const secret of markedSecrets(answer, schema)) secrets.add(secret);
    return answer;
  }));
  try {
    const signal = AbortSignal.any([timeout.signal, asked.signal, ...(outer ? [outer] : [])]);
    const outcome = await call.server.callTool(call.tool, input, { signal, timeoutMs: limit.ms, isHurried });
    result.logs = outcome.logs;
    result.warning = outcome.warning;
    if (asked.unanswered && outcome.error?.code !== URL_REQUIRED) throw new Error(asked.unanswered);
    if (timeout.signal.aborted || outcome.failure === 'timeout') throw new Error(limit.message);
    if (outcome.status === 'cancelled') throw new Error(outcome.warning ?? 'The call was cancelled.');
    if (outcome.isLockedOut) throw new Error(outcome.warning);
    if (outcome.failure === 'connection-lost' || outcome.refusedWith)
      throw new Error(outcome.error?.message ?? 'The connection was lost.');
    if (asked.wantedRoots && outcome.status === 'failed' && !call.step.expect?.isError) {
      result.output = excerpt(outputText({ ...outputOf(outcome.result), error: outcome.error }));
      throw new Error(ROOTS_HINT);
    }
    return outcome;
  } finally {
    clearTimeout(timer);
    questions.step = undefined;
  }
}

/** The scope of an expectation. Where a host has hidden a variable's value in the answer, that is what is expected. */
function scopeFor({ results, variables }: Frame, { text, structuredContent }: Answer): Scope {
  const scope = new Map(results);
  const shown = variables.length ? `${text}\n${stringifyJson(structuredContent)}` : '';
  for (const name of shown.includes(HIDDEN) ? variables : []) {
    if (!shown.includes(String(results.get(ENV + name)?.result))) scope.set(ENV + name, { result: HIDDEN });
  }
  return scope;
}

function offerFolders({ results }: Frame, projectUri: string | undefined, runDir: string | undefined): void {
  if (projectUri) results.set('workspaceFolder', { result: spellingsOfFolder(projectUri)[0] });
  if (runDir) results.set('runDir', { result: runDir });
}

const hideInMismatches = (mismatches: Mismatch[], secrets: SecretSet): Mismatch[] =>
  mismatches.map(({ check, ...said }) => ({ check, ...secrets.hide(said) }));

/** Makes one call and judges it. Whatever goes wrong is in the result, which holds none of the run's secrets. */
export async function runStep(call: ReadyCall, context: StepContext): Promise<StepResult> {
  const { step, testId, tool, status, server, duration_ms, failures, ...said } = await judgeStep(call, context);
  const secrets = new SecretSet(call.frame.secrets);
  return {
    ...{ step, testId, tool, status, server },
    ...secrets.hide(said),
    ...(duration_ms !== undefined && { duration_ms }),
    ...(failures && { failures: hideInMismatches(failures, secrets) }),
  };
}

async function judgeStep(call: ReadyCall, context: StepContext): Promise<StepResult> {
  const { step, frame } = call;
  const result: StepResult = { ...skippedStep(call), server: call.server.name };
  try {
    if (frame.roots) context.questions.offer(frame.roots);
    if (frame.version) offerFolders(frame, context.projectUri, call.server.runDir);
    const written = frame.version ? (step.expect ?? {}) : upgradeExpectation(step.expect ?? {});
    const input = fillInput(step.input ?? {}, call.tool.inputSchema, frame.results);
    const answers = fillValue(step.answers ?? [], frame.results);
    // A reference that leads nowhere must end the step before its call.
    fillExpectation(written, frame.results);
    for (const secret of inputSecrets(input, answers, call.tool)) frame.secrets.add(secret);
    result.input = boundValue(input);
    const [startedAt, start] = [Date.now(), performance.now()];
    const outcome = await callWithin(call, input, context, result);
    const durationMs = outcome.durationMs ?? Math.round(performance.now() - start);
    const output = { ...outputOf(outcome.result), error: outcome.error };
    const { structuredContent } = output;
    const isError = outcome.status === 'failed';
    const clock = { since: call.server.openedAt ?? startedAt, start: startedAt, end: startedAt + durationMs };
    const answer: Answer = {
      text: outputText(output),
      structuredContent,
      data: dataOf(output),
      isError,
      durationMs,
      clock,
    };
    const scope = scopeFor(frame, answer);
    const expect = fillExpectation(written, scope);
    result.output = excerpt(answer.text);
    result.structuredContent = boundValue(structuredContent);
    result.isError = isError;
    result.duration_ms = durationMs;
    if (step.as) frame.results.set(step.as, { result: outcome.result ?? { error: outcome.error }, data: answer.data });
    const failures = isWellFormed(outcome)
      ? await findMismatches(expect, answer, context.stoppable, frame.ids)
      : [{ check: 'valid', message: excerpt(outcome.error?.message ?? 'The reply is malformed.') }];
    const secrets = new SecretSet(frame.secrets);
    const sampled = (): Sample => ({ input, output: secrets.hide(output), clock, project: context.projectUri });
    context.onSample?.(call, sampled());
    const isUpdated =
      context.onUpdate && failures.length > 0 && failures.every(({ check }) => check === 'like' || check === 'text');
    if (isUpdated) {
      const sample = sampled();
      const rewrite = rewriterOf(
        written,
        sample,
        scope,
        await matcherFor(expect, answer, context.stoppable, frame.ids),
      );
      // Later steps need the ids that the new output gives.
      await findMismatches(fillExpectation(rewrite([]), scope), answer, context.stoppable, frame.ids);
      context.onUpdate?.({
        call,
        sample,
        rewrite,
        changes: hideInMismatches(failures, secrets),
        secrets: [...frame.secrets],
      });
    }
    for (const [name, { value, isText }] of frame.ids) frame.results.set(name, { result: value, isText });
    return failures.length && !isUpdated ? { ...result, status: 'failed', failures } : { ...result, status: 'passed' };
  } catch (error) {
    const isSkipped = context.isOptional && error instanceof MissingValueError;
    return { ...result, status: isSkipped ? 'skipped' : 'error', error: excerpt(messageOf(error)) };
  }
}
