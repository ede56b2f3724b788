import { messageOf } from '../../util/errors.js';
import { iso, oneLine } from '../../util/format.js';
import type { Tool } from '../types.js';
import type { Matcher } from '../../util/patterns.js';
import { type Frame, planCalls, type PlannedCall } from './plan.js';
import { type ReadyCall, runStep, skippedStep, type TestServer, type TimeLimit } from './run-step.js';
import type { RunStatus, StepResult, Test, TestRun } from './types.js';
import { NO_VERSION, versionOf } from './versions.js';

const DEFAULT_CALL_LIMIT_MS = 60_000;

/** All that differs between a page and Node. */
export interface TestHost {
  /** Asked once for each name in a run. No name means the only server. Throws when there is no such server. */
  openServer(name: string | undefined): Promise<TestServer>;
  /** Throws when the test is missing or broken. */
  loadTest(id: string): Promise<Test>;
  matcher: Matcher;
}

export interface RunOptions {
  /** Runs the test on this server in place of its own. */
  server?: string;
  signal?: AbortSignal;
  /** Sees every tool that the run would call, nested tests included, before any is called. Throws to refuse. */
  approve?(tools: Tool[]): void | Promise<void>;
  onStep?(result: StepResult, done: number, total: number): void;
}

export function stepLabel({ step, tool, testId }: StepResult): string {
  return `Step ${step} (${tool}${testId === undefined ? '' : `, in ${testId}`})`;
}

async function findTools(calls: PlannedCall[], host: TestHost): Promise<ReadyCall[]> {
  const servers = new Map<string | undefined, TestServer>();
  const ready: ReadyCall[] = [];
  for (const call of calls) {
    const server = servers.get(call.frame.server) ?? (await host.openServer(call.frame.server));
    servers.set(call.frame.server, server);
    // A faulty server may list one name twice. The approval must see the more dangerous entry.
    const listed = server.tools.filter(({ name }) => name === call.step.tool);
    const tool = listed.find(({ annotations }) => annotations?.destructiveHint === true) ?? listed[0];
    if (!tool) {
      const names = oneLine(server.tools.map(({ name }) => name).join(', '), 1000) || 'none';
      throw new Error(`${stepLabel(skippedStep(call))}: "${server.name}" has no such tool. Its tools are: ${names}`);
    }
    ready.push({ ...call, server, tool });
  }
  return ready;
}

/** The tightest `timeoutMs` around a call. A test's clock starts at its first call, and is noted in `starts`. */
function limitFor(innermost: Frame, starts: Map<Frame, number>): TimeLimit {
  const now = performance.now();
  let limit: TimeLimit | undefined;
  for (let frame: Frame | undefined = innermost; frame; frame = frame.parent) {
    if (frame.timeoutMs === undefined) continue;
    const start = starts.get(frame) ?? now;
    starts.set(frame, start);
    const ms = Math.ceil(frame.timeoutMs - (now - start));
    const message = `Timed out: ${frame.nestedId ?? 'the test'} did not end within its timeoutMs of ${frame.timeoutMs}.`;
    if (!limit || ms < limit.ms) limit = { ms, message };
  }
  const message = `Timed out: no answer within ${DEFAULT_CALL_LIMIT_MS} ms. Set timeoutMs to allow more.`;
  return limit ?? { ms: DEFAULT_CALL_LIMIT_MS, message };
}

/**
 * Runs a test up to its first step that does not pass. Resolves however the test ends;
 * rejects only when `signal` aborts or `approve` refuses.
 */
export async function runTest(
  root: { id?: string; test: Test },
  host: TestHost,
  { server, signal, approve, onStep }: RunOptions = {},
): Promise<TestRun> {
  signal?.throwIfAborted();
  const timestamp = iso(Date.now());
  const start = performance.now();
  const tests = new Map<string, Test | undefined>(root.id === undefined ? [] : [[root.id, root.test]]);
  let steps: StepResult[] = [];
  const finish = (status: RunStatus, message?: string): TestRun => ({
    testId: root.id,
    status,
    message,
    timestamp,
    duration_ms: Math.round(performance.now() - start),
    testVersions: Object.fromEntries([...tests].map(([id, test]) => [id, test ? versionOf(test) : NO_VERSION])),
    steps,
  });
  const loadOnce = async (id: string): Promise<Test> => {
    if (!tests.has(id)) tests.set(id, undefined);
    const test = tests.get(id) ?? (await host.loadTest(id));
    tests.set(id, test);
    return test;
  };

  let calls: ReadyCall[];
  try {
    const planned = await planCalls(root, loadOnce, server);
    steps = planned.map(skippedStep);
    calls = await findTools(planned, host);
  } catch (error) {
    signal?.throwIfAborted();
    return finish('error', messageOf(error));
  }
  await approve?.([...new Set(calls.map(({ tool }) => tool))]);

  const starts = new Map<Frame, number>();
  for (const [index, call] of calls.entries()) {
    signal?.throwIfAborted();
    const result = await runStep(call, limitFor(call.frame, starts), host.matcher, signal);
    signal?.throwIfAborted();
    steps[index] = result;
    onStep?.(result, index + 1, calls.length);
    if (result.status === 'passed') continue;
    const reason = result.error ?? result.failures?.map(({ message }) => message).join('; ');
    return finish(result.status === 'failed' ? 'failed' : 'error', `${stepLabel(result)}: ${reason}`);
  }
  return finish('passed');
}
