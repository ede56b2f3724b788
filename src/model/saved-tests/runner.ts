import { messageOf } from '../../util/errors.js';
import { iso, oneLine } from '../../util/format.js';
import type { IntendedCall } from '../policy/permission.js';
import type { Stoppable } from '../stoppable.js';
import { callsIn, foreseenInput, type Frame, type PlannedCall, planTest, withVariables } from './plan.js';
import { type Answerer, RunQuestions } from './questions.js';
import {
  type LikeUpdate,
  type ReadyCall,
  runStep,
  skippedStep,
  type StepContext,
  type TestServer,
  type TimeLimit,
} from './run-step.js';
import type { RunStatus, StepResult, Test, TestRun } from './types.js';
import { NO_VERSION, versionOf } from './versions.js';
import { toolNamesOf } from './steps.js';

const DEFAULT_CALL_LIMIT_MS = 60_000;
/** How long the cleanup of a cancelled run may take. */
const CLEANUP_GRACE_MS = 5000;

/** All that differs between a page and Node. */
export interface TestHost {
  /**
   * No name means the only server. Throws when there is no such server. A cleanup step asks again, and gets the same
   * connection unless that was lost.
   * @param toolNames The tools that the run calls there.
   * @param ask Answers the server's questions.
   */
  openServer(name: string | undefined, toolNames: string[], ask: Answerer): Promise<TestServer>;
  /** Throws when the test is missing or broken. */
  loadTest(id: string): Promise<Test>;
  stoppable: Stoppable;
  /** The project folder as a `file://` URI, for relative roots. */
  projectUri?: string;
  /** The `MCP_TEST_*` variables. A page without a host has none. */
  variables?: () => Promise<Record<string, string>>;
}

export interface RunOptions extends Pick<StepContext, 'onSample'> {
  /** Runs the test on this server in place of its own. */
  server?: string;
  signal?: AbortSignal;
  /** A call that succeeds does not wait for the last of its logs. */
  isHurried?: boolean;
  /** A step that does not pass does not end the run. */
  keepsGoing?: boolean;
  /** Sees every tool call that the run would make, nested tests included, before any is made. Throws to refuse. */
  approve?(calls: IntendedCall[]): void | Promise<void>;
  onStep?(result: StepResult, done: number, total: number): void;
  /** Gets the secrets that the run's results leave out. The set grows until the run ends. */
  onSecrets?(secrets: ReadonlySet<string>): void;
  /** With this, a step that fails only on `like` or `text` passes, and is reported. */
  onUpdate?(update: LikeUpdate): void;
}

export function stepLabel({ step, tool, testId }: StepResult): string {
  return `Step ${step} (${tool}${testId === undefined ? '' : `, in ${testId}`})`;
}

export const hasFailed = ({ status }: StepResult): boolean => status === 'failed' || status === 'error';

function reasonOf(result: StepResult): string {
  return `${stepLabel(result)}: ${result.error ?? result.failures?.map(({ message }) => message).join('; ')}`;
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
  return limit ?? limitOfOneCall(DEFAULT_CALL_LIMIT_MS);
}

function limitOfOneCall(timeoutMs = 0): TimeLimit {
  const ms = Math.max(timeoutMs, DEFAULT_CALL_LIMIT_MS);
  return { ms, message: `Timed out: no answer within ${ms} ms. Set timeoutMs to allow more.` };
}

/** The calls of one run, from finding their tools to the last cleanup. */
class Execution {
  readonly results: Map<PlannedCall, StepResult>;
  readonly ready = new Map<PlannedCall, ReadyCall>();
  private readonly calls: PlannedCall[];
  private readonly questions: RunQuestions;
  private readonly starts = new Map<Frame, number>();
  private readonly grace = new AbortController();
  private done = 0;
  private hasFailure = false;

  constructor(
    private readonly plan: Frame,
    private readonly host: TestHost,
    private readonly options: RunOptions,
  ) {
    this.calls = callsIn(plan);
    this.results = new Map(this.calls.map((call) => [call, skippedStep(call)]));
    this.questions = new RunQuestions(host.projectUri);
  }

  async findTools(): Promise<void> {
    // Many servers ask for roots once, as they start.
    this.questions.offer(this.plan.roots ?? this.calls.find(({ frame }) => frame.roots)?.frame.roots);
    const servers = new Map<string | undefined, TestServer>();
    for (const call of this.calls) {
      const server = servers.get(call.frame.server) ?? (await this.open(call.frame.server));
      servers.set(call.frame.server, server);
      const tool = call.step.read ?? server.tools.find(({ name }) => name === call.step.tool);
      if (!tool) {
        const names = oneLine(server.tools.map(({ name }) => name).join(', '), 1000) || 'none';
        throw new Error(`${stepLabel(skippedStep(call))}: "${server.name}" has no such tool. Its tools are: ${names}`);
      }
      this.ready.set(call, { ...call, server, tool });
    }
  }

  async run(): Promise<void> {
    const { signal } = this.options;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const startGrace = (): void => void (timer = setTimeout(() => this.grace.abort(), CLEANUP_GRACE_MS));
    signal?.throwIfAborted();
    signal?.addEventListener('abort', startGrace);
    await this.runItem(this.plan, false).finally(() => {
      signal?.removeEventListener('abort', startGrace);
      clearTimeout(timer);
    });
    signal?.throwIfAborted();
  }

  private open(name: string | undefined): Promise<TestServer> {
    const steps = this.calls.filter(({ frame }) => frame.server === name).map(({ step }) => step);
    return this.host.openServer(name, toolNamesOf(steps), this.questions.ask);
  }

  /** Resolves with whether all of it passed. */
  private async runItem(item: PlannedCall | Frame, isCleanup: boolean): Promise<boolean> {
    const signal = isCleanup ? this.grace.signal : this.options.signal;
    if (signal?.aborted) return false;
    if ('step' in item) return this.runCall(item, isCleanup, signal);
    let passed = true;
    for (const step of item.steps)
      if (passed || this.options.keepsGoing) passed = (await this.runItem(step, isCleanup)) && passed;
    for (const step of item.cleanup) passed = (await this.runItem(step, true)) && passed;
    return passed;
  }

  private async runCall(planned: PlannedCall, isCleanup: boolean, signal?: AbortSignal): Promise<boolean> {
    const { host, questions, options } = this;
    const { frame } = planned;
    const call = this.ready.get(planned) as ReadyCall;
    let result: StepResult;
    try {
      // An earlier step may have crashed the server.
      const mayBeLost = isCleanup && this.hasFailure && !options.signal?.aborted;
      const server = mayBeLost ? await this.open(frame.server) : call.server;
      const limit = isCleanup ? limitOfOneCall(frame.timeoutMs) : limitFor(frame, this.starts);
      const context = {
        limit,
        questions,
        signal,
        stoppable: host.stoppable,
        projectUri: host.projectUri,
        isHurried: options.isHurried,
        onUpdate: options.onUpdate,
        onSample: options.onSample,
      };
      result = await runStep({ ...call, server }, { ...context, isOptional: this.hasFailure });
    } catch (error) {
      result = { ...skippedStep(call), status: 'error', error: messageOf(error) };
    }
    this.results.set(planned, result);
    this.hasFailure ||= hasFailed(result);
    if (!signal?.aborted) options.onStep?.(result, ++this.done, this.calls.length);
    return result.status === 'passed';
  }
}

/**
 * Runs a test up to its first step that does not pass, and then its cleanup. Resolves however the test ends;
 * rejects only when `signal` aborts or `approve` refuses.
 */
export async function runTest(
  root: { id?: string; test: Test },
  host: TestHost,
  options: RunOptions = {},
): Promise<TestRun> {
  const { server, signal, approve } = options;
  signal?.throwIfAborted();
  const timestamp = iso(Date.now());
  const start = performance.now();
  const tests = new Map<string, Test | undefined>(root.id === undefined ? [] : [[root.id, root.test]]);
  let execution: Execution | undefined;
  const finish = (status: RunStatus, message?: string): TestRun => ({
    testId: root.id,
    status,
    message,
    note:
      [...new Set([...(execution?.ready.values() ?? [])].flatMap((call) => call.server.note ?? []))].join(' ') ||
      undefined,
    timestamp,
    duration_ms: Math.round(performance.now() - start),
    testVersions: Object.fromEntries([...tests].map(([id, test]) => [id, test ? versionOf(test) : NO_VERSION])),
    steps: [...(execution?.results.values() ?? [])],
  });
  const loadOnce = async (id: string): Promise<Test> => {
    if (!tests.has(id)) tests.set(id, undefined);
    const test = tests.get(id) ?? (await host.loadTest(id));
    tests.set(id, test);
    return test;
  };

  try {
    const plan = await withVariables(await planTest(root, loadOnce, server), host.variables);
    options.onSecrets?.(plan.secrets);
    execution = new Execution(plan, host, options);
    await execution.findTools();
  } catch (error) {
    signal?.throwIfAborted();
    return finish('error', messageOf(error));
  }
  await approve?.(
    [...execution.ready.values()].flatMap(({ server, step }) =>
      step.read ? [] : { server, tool: step.tool, input: foreseenInput(step) },
    ),
  );
  await execution.run();
  const faults = [...execution.results.values()].filter(hasFailed);
  if (!faults[0]) return finish('passed');
  return finish(faults[0].status === 'failed' ? 'failed' : 'error', faults.map(reasonOf).join('\n'));
}
