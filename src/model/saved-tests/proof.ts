import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, parseJson } from '../../util/json/json.js';
import { parseArguments } from '../../util/json/syntax.js';
import { buildCall } from '../calls/call.js';
import { errorOf } from '../calls/outcome.js';
import { clockOf } from '../compare/answer.js';
import type { RecordedStep } from '../compare/evidence.js';
import { type IntendedCall, maySend } from '../policy/permission.js';
import type { Policy } from '../policy/policy.js';
import { Carrier } from '../replay/carrier.js';
import type { Outcome } from '../types.js';
import { canonical } from './like/text-match.js';
import type { TestServer } from './run-step.js';
import { type Connect, runAfresh } from './session.js';
import type { SavedTest, TestRun } from './types.js';
import { versionOf } from './versions.js';

/** Whether a test was shown to pass, and to fail on the flagged answer. */
export interface Proof extends Pick<TestRun, 'testVersions'> {
  proven: boolean;
  /** Why it is not. */
  reason?: string;
  /** The flag on whose answer it was tried. */
  record?: string;
}

export interface Flag {
  id: string;
  call: RecordedStep;
  setup: RecordedStep[];
}

const PASSING_RUNS = 2;

/** Some calls may not be repeated unasked. */
export class NotRepeatable extends Error {
  constructor(readonly calls: IntendedCall[]) {
    super(`${[...new Set(calls.map(({ tool }) => tool))].join(' and ')} may write, and the server is not scratch.`);
  }
}

/** For `RunOptions.approve`. */
export const onlyUnasked =
  (policy: Policy) =>
  (calls: IntendedCall[]): void => {
    const refused = calls.filter((call) => !maySend(policy, 'automatic', call));
    if (refused.length) throw new NotRepeatable(refused);
  };

/** Stands between a test and its server, and gives the flagged answer to the flagged call, with this run's ids in it. */
class Relapse {
  wasCalled = false;
  private readonly carrier = new Carrier();
  private readonly pending: RecordedStep[];

  constructor(private readonly flag: Flag) {
    this.pending = [...flag.setup];
  }

  around(connect: Connect): Connect {
    return (test) => {
      const { host, close } = connect(test);
      const openServer: typeof host.openServer = async (...wanted) => {
        const server = await host.openServer(...wanted);
        // The flagged answer's times must pass for times of this run.
        const openedAt = Math.min(server.openedAt ?? Date.now(), clockOf(this.flag.call).since);
        return { ...server, openedAt, callTool: (...call) => this.call(server, host.projectUri, call) };
      };
      return { host: { ...host, openServer }, close };
    };
  }

  private async call(
    server: TestServer,
    project: string | undefined,
    [tool, input, limits]: Parameters<TestServer['callTool']>,
  ): Promise<Outcome> {
    const { call, body, run } = this.flag.call;
    const carried = (value: JsonObject): JsonObject =>
      this.carrier.apply(value, { oldProject: run?.project, project, runDir: server.runDir });
    const isSameCall =
      tool.name === call.toolName && canonical(input) === canonical(carried(parseArguments(body.input)));
    const next = this.pending.findIndex((step) => step.call.toolName === tool.name);
    if (isSameCall && next !== 0) {
      this.wasCalled = true;
      const result = body.result === undefined ? undefined : parseJson(body.result);
      return {
        ...call,
        result: isObject(result) ? carried(result) : result,
        error: errorOf(body),
        durationMs: call.durationMs ?? undefined,
      };
    }
    const startedAt = Date.now();
    const outcome = await server.callTool(tool, input, limits);
    const recorded = this.pending.splice(0, next + 1).at(-1);
    const start = { id: '', server: server.name, toolName: tool.name, input: '{}', startedAt };
    if (recorded) await this.carrier.learn(recorded, buildCall(start, { ...outcome, tokens: 0 }), limits.signal);
    return outcome;
  }
}

/** Runs a test twice on fresh processes, and if it is about a flag, once more on the flagged answer. */
export async function proveTest(
  saved: SavedTest,
  flag: Flag | undefined,
  { connect, policy, signal }: { connect: Connect; policy: Policy; signal: AbortSignal },
): Promise<Proof> {
  const options = { signal, approve: onlyUnasked(policy) };
  let run: TestRun | undefined;
  const end = (reason?: string): Proof => {
    const testVersions = run?.testVersions ?? { [saved.id]: versionOf(saved.test) };
    return { proven: !reason, reason, record: flag?.id, testVersions };
  };
  try {
    for (let passed = 0; passed < PASSING_RUNS; passed++) {
      run = await runAfresh(saved, connect, options);
      if (run.status === 'passed') continue;
      const cause =
        flag && run.status === 'failed' ? 'It fails, as it should until the bug is fixed.' : 'It does not pass.';
      return end(`${passed ? 'It passed once, and then not.' : cause} ${oneLine(run.message ?? '', 500)}`);
    }
    if (!flag) return end();
    const relapse = new Relapse(flag);
    const { status } = await runAfresh(saved, relapse.around(connect), options);
    if (!relapse.wasCalled) return end('It never makes the flagged call, so it proves nothing about this flag.');
    return end(
      status === 'passed' ? 'It passes on the flagged answer too, so it proves nothing about this flag.' : undefined,
    );
  } catch (error) {
    if (error instanceof NotRepeatable) return end(`It was not run: ${error.message}`);
    throw error;
  }
}
