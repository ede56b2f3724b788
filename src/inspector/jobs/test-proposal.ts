import { type Output, outputOf } from '../../model/calls/content.js';
import { maySend } from '../../model/policy/permission.js';
import type { Policy } from '../../model/policy/policy.js';
import { judgedCallOf, outputOfCall } from '../../model/records/record.js';
import {
  hasAnswer,
  type ProposedTest,
  proposeTest,
  type RecordedCall,
} from '../../model/saved-tests/propose/proposal.js';
import { RunQuestions, StepQuestions } from '../../model/saved-tests/questions.js';
import { inputSecrets } from '../../model/saved-tests/secrets/test-secrets.js';
import { withoutSecrets } from '../../model/saved-tests/secrets/without-secrets.js';
import type { CallStep } from '../../model/saved-tests/types.js';
import { outputSecrets, unnamedSecrets } from '../../model/secrets/find-secrets.js';
import type { RecordSummary } from '../../model/types.js';
import { parseArguments } from '../../util/json/syntax.js';
import { requireBody } from '../../store/reader.js';
import type { Core } from '../core.js';
import { hostAllows } from '../calls/ask-host.js';
import { policyOf } from '../policy/project-policy.js';
import { serversOf } from '../servers/servers.js';
import { syncOf } from '../sync/sync.js';

const SECOND_CALL_LIMIT_MS = 15_000;

/** `secrets` go to the library with the finished test. */
export type Proposal = ProposedTest & { secrets: string[] };

/** Makes tests from the calls in the history. */
export class TestProposer {
  constructor(private readonly core: Core) {}

  /** One step for each row, in the order in which the records began. */
  async propose(rows: RecordSummary[], signal: AbortSignal): Promise<Proposal> {
    const ordered = [...rows].sort(
      (a, b) => a.first.startedAt - b.first.startedAt || a.latest.startedAt - b.latest.startedAt,
    );
    const calls = await Promise.all(ordered.map((row) => this.load(row)));
    const policy = await policyOf(this.core).read();
    const notes: string[] = [];
    // Before a step that writes, the server was not as it is now.
    for (const call of [...calls].reverse()) {
      if (!this.onlyReads(policy, call)) break;
      if ((call.record.rating === 'bad' && !call.flagged) || !hasAnswer(call.record)) continue;
      call.second = await this.callAgain(call, signal);
      if (!call.second) notes.push(`${call.record.toolName} gave no second answer to compare, so check what may vary.`);
    }
    const { uri, secrets: host } = syncOf(this.core).files ?? {};
    const secrets = [
      ...calls.flatMap(({ secrets }) => secrets),
      ...(await unnamedSecrets(
        calls.map(({ record }) => [record.input, record.comment]),
        host,
      )),
      ...(await outputSecrets(
        calls.map(({ record, second }) => [record.output, record.structuredContent, record.error, second]),
        host,
      )),
    ];
    const proposal = proposeTest(calls, uri, secrets);
    // The form shows each expectation as it will be saved.
    const safe = await withoutSecrets(proposal.test, { secrets, host });
    const steps = proposal.test.steps.map((step, n) => ({ ...step, expect: (safe.test.steps[n] as CallStep).expect }));
    return {
      ...proposal,
      test: { ...proposal.test, steps },
      secrets,
      notes: [...safe.notes, ...proposal.notes, ...notes],
    };
  }

  /** Both when it was recorded and, if its server is connected, now. */
  private onlyReads(policy: Policy, { record }: RecordedCall): boolean {
    const { toolName: tool, annotations } = record;
    const now = serversOf(this.core).forCall(record)?.destination;
    const server = { name: now?.name ?? record.server, tools: [{ name: tool, annotations }, ...(now?.tools ?? [])] };
    return maySend(policy, 'automatic', { server, tool, input: parseArguments(record.input) });
  }

  private async load({ id, latest }: RecordSummary): Promise<RecordedCall & { secrets: string[] }> {
    const { reader } = this.core;
    const [record, call] = await Promise.all([reader.record(id, latest.id), requireBody(reader, latest.id)]);
    const judged = record.rating === 'bad' ? judgedCallOf(await reader.record(id)) : undefined;
    const flagged = judged && judged.call.startedAt < latest.startedAt ? outputOfCall(judged) : undefined;
    const { replies } = call.body;
    const [stored] = latest.definition ? await reader.definitions(latest.definition) : [];
    const listed = serversOf(this.core)
      .forCall(record)
      ?.tools.value.items.find(({ name }) => name === record.toolName);
    const given = [stored, listed].flatMap((tool) =>
      inputSecrets(parseArguments(record.input), replies?.answers ?? [], tool),
    );
    return { record, replies, flagged, secrets: [...given, ...(replies?.secrets ?? [])] };
  }

  /** It is no call of the user's, so it stays out of the history. */
  private async callAgain({ record, replies }: RecordedCall, signal: AbortSignal): Promise<Output | undefined> {
    const server = serversOf(this.core).forCall(record);
    const tool = server?.tools.value.items.find(({ name }) => name === record.toolName);
    const connection = server?.live?.connection;
    if (!connection || !tool) return undefined;
    // A host refuses by throwing too, and a test can be made without this call.
    const isAllowed = await hostAllows(this.core, server.name, tool.name, parseArguments(record.input)).catch(
      () => false,
    );
    if (!isAllowed) return undefined;
    const questions = new RunQuestions();
    questions.offer(replies?.roots ?? undefined);
    questions.step = new StepQuestions(replies?.answers ?? []);
    const options = {
      signal: AbortSignal.any([signal, questions.step.signal, AbortSignal.timeout(SECOND_CALL_LIMIT_MS)]),
    };
    const outcome = await server.replies.answering(questions.ask, () =>
      connection.callTool(tool, parseArguments(record.input), options),
    );
    const isAlike = outcome.status === record.status && outcome.failure === record.failure;
    return isAlike ? { ...outputOf(outcome.result), error: outcome.error } : undefined;
  }
}
