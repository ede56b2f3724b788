import { stringifyJson } from '../../util/json/json.js';
import { argumentsAsTyped, parseArguments } from '../../util/json/syntax.js';
import { buildCall } from '../calls/call.js';
import type { RunFacts } from '../compare/answer.js';
import type { RecordedStep } from '../compare/evidence.js';
import { escapeReferences } from '../saved-tests/references.js';
import type { TestServer } from '../saved-tests/run-step.js';
import { type RunOptions, runTest, type TestHost } from '../saved-tests/runner.js';
import type { RequestStep } from '../saved-tests/types.js';
import type { Outcome } from '../types.js';
import { Carrier } from './carrier.js';
import { GET_PROMPT, readOf } from '../calls/reads.js';

/** Its input only stands in: `Replay` sends its own. */
function testStepOf({ call, body }: RecordedStep): RequestStep {
  const answers = body.replies?.answers;
  const read = readOf(call);
  const input = escapeReferences(parseArguments(body.input));
  return {
    ...(!read ? { tool: call.toolName, input } : read === GET_PROMPT ? { prompt: read.name } : { resource: read.name }),
    ...(answers && { answers: escapeReferences(answers) }),
    expect: { isError: call.status === 'failed' },
  };
}

/** Makes recorded calls again on one connection, as the steps of a test, with fresh ids carried forward. */
export class Replay {
  private readonly carrier = new Carrier();

  /** @param name The name that the calls give their server. */
  constructor(
    private readonly name: string,
    private readonly host: TestHost,
    private readonly options: Pick<RunOptions, 'signal' | 'approve' | 'isHurried'>,
  ) {}

  /** The arguments of a recorded call, for this run. They keep their spelling if nothing in them is carried. */
  inputOf({ body, run }: RecordedStep, { runDir }: Pick<TestServer, 'runDir'>): string {
    const given = parseArguments(body.input);
    const input = stringifyJson(
      this.carrier.apply(given, { oldProject: run?.project, project: this.host.projectUri, runDir }),
    );
    return input === stringifyJson(given) ? body.input : input;
  }

  factsOf({ openedAt }: Pick<TestServer, 'openedAt'>): RunFacts {
    const carried = this.carrier.ids;
    return { startedAt: openedAt, project: this.host.projectUri, ...(carried.length > 0 && { carried }) };
  }

  /** Sends a setup. Throws unless each call ends as it did. */
  async prepare(setup: RecordedStep[]): Promise<RecordedStep[]> {
    const { answers, fault } = setup.length ? await this.send(setup, setup.length) : { answers: [] };
    if (fault) throw new SetupError(`Its setup could not be replayed. ${fault}`);
    return answers;
  }

  /** Resolves with an answer for each step, whatever the last one is. Throws if there is none. */
  async run(steps: RecordedStep[]): Promise<RecordedStep[]> {
    const { answers, fault } = await this.send(steps, steps.length - 1);
    if (answers.length < steps.length) throw new Error(fault);
    return answers;
  }

  /** Sends one call, however it ends, and carries its ids to later ones. Throws if there is no answer. */
  async next(step: RecordedStep): Promise<RecordedStep> {
    const {
      answers: [answer],
      fault,
    } = await this.send([step], 1);
    if (!answer) throw new Error(fault);
    return answer;
  }

  /** @param teaching How many of the steps give ids to later ones. */
  private async send(steps: RecordedStep[], teaching: number): Promise<{ answers: RecordedStep[]; fault?: string }> {
    const { name, host, options, carrier } = this;
    const answers: RecordedStep[] = [];
    const call = async (
      server: TestServer,
      ...[tool, , limits]: Parameters<TestServer['callTool']>
    ): Promise<Outcome> => {
      const step = steps[answers.length] as RecordedStep;
      const [input, run] = [this.inputOf(step, server), this.factsOf(server)];
      const [startedAt, sentAt] = [Date.now(), performance.now()];
      const outcome = await server.callTool(tool, argumentsAsTyped(input), limits);
      const start = {
        id: '',
        server: server.name,
        toolName: tool.name,
        annotations: tool.annotations,
        input,
        startedAt,
      };
      const durationMs = outcome.durationMs ?? Math.round(performance.now() - sentAt);
      const answer = { ...buildCall(start, { ...outcome, durationMs, tokens: 0, replies: step.body.replies }), run };
      if (outcome.status !== 'cancelled' && !outcome.isLockedOut && answers.push(answer) <= teaching)
        await carrier.learn(step, answer, options.signal);
      return outcome;
    };
    const openServer: TestHost['openServer'] = async (...wanted) => {
      const server = await host.openServer(...wanted);
      return { ...server, callTool: (...args) => call(server, ...args) };
    };
    const roots = steps.findLast(({ body }) => body.replies?.roots)?.body.replies?.roots ?? undefined;
    const test = { ...(name && { server: name }), ...(roots && { roots }), steps: steps.map(testStepOf) };
    return { answers, fault: (await runTest({ test }, { ...host, openServer }, options)).message };
  }
}

/** The call itself was not sent. */
export class SetupError extends Error {}
