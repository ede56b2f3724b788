import { type Output, outputOf } from '../../model/calls/content.js';
import { judgedCallOf, outputOfCall } from '../../model/records/record.js';
import {
  hasAnswer,
  type ProposedTest,
  proposeTest,
  type RecordedCall,
} from '../../model/saved-tests/propose/proposal.js';
import { RunQuestions, StepQuestions } from '../../model/saved-tests/questions.js';
import type { RecordSummary } from '../../model/types.js';
import { parseArguments } from '../../util/json/syntax.js';
import { requireBody } from '../../store/reader.js';
import type { Core } from '../core.js';
import { hostAllows } from '../calls/ask-host.js';
import { serversOf } from '../servers/servers.js';
import { syncOf } from '../sync/sync.js';

const SECOND_CALL_LIMIT_MS = 15_000;

/** Makes tests from the calls in the history. */
export class TestProposer {
  constructor(private readonly core: Core) {}

  /** One step for each row, in the order in which the records began. */
  async propose(rows: RecordSummary[], signal: AbortSignal): Promise<ProposedTest> {
    const ordered = [...rows].sort(
      (a, b) => a.first.startedAt - b.first.startedAt || a.latest.startedAt - b.latest.startedAt,
    );
    const calls = await Promise.all(ordered.map((row) => this.load(row)));
    const notes: string[] = [];
    // Before a step that writes, the server was not as it is now.
    for (const call of [...calls].reverse()) {
      if (call.record.annotations?.readOnlyHint !== true) break;
      if ((call.record.rating === 'bad' && !call.flagged) || !hasAnswer(call.record)) continue;
      call.second = await this.callAgain(call, signal);
      if (!call.second) notes.push(`${call.record.toolName} gave no second answer to compare, so check what may vary.`);
    }
    const proposal = proposeTest(calls, syncOf(this.core).files?.uri);
    return { ...proposal, notes: [...proposal.notes, ...notes] };
  }

  private async load({ id, latest }: RecordSummary): Promise<RecordedCall> {
    const { reader } = this.core;
    const [record, call] = await Promise.all([reader.record(id, latest.id), requireBody(reader, latest.id)]);
    const judged = record.rating === 'bad' ? judgedCallOf(await reader.record(id)) : undefined;
    const flagged = judged && judged.call.startedAt < latest.startedAt ? outputOfCall(judged) : undefined;
    return { record, replies: call.body.replies, flagged };
  }

  /** It is no call of the user's, so it stays out of the history. */
  private async callAgain({ record, replies }: RecordedCall, signal: AbortSignal): Promise<Output | undefined> {
    const server = serversOf(this.core).forCall(record);
    const tool = server?.tools.value.items.find(({ name }) => name === record.toolName);
    const connection = server?.live?.connection;
    if (!connection || tool?.annotations?.readOnlyHint !== true || tool.annotations.destructiveHint === true)
      return undefined;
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
