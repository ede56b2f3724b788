import { pauseAfter } from '../../model/compare/controls.js';
import type { RecordedStep } from '../../model/compare/evidence.js';
import { CONFIRMING_RUNS } from '../../model/compare/judge.js';
import { stepOf } from '../../model/compare/verdict.js';
import { type ProposedTest, proposeTest, type RecordedCall } from '../../model/saved-tests/propose/proposal.js';
import { sampleOfStep } from '../../model/saved-tests/propose/sample.js';
import { inputSecrets } from '../../model/saved-tests/secrets/test-secrets.js';
import { withoutSecrets } from '../../model/saved-tests/secrets/without-secrets.js';
import type { CallStep } from '../../model/saved-tests/types.js';
import { outputSecrets, unnamedSecrets } from '../../model/secrets/find-secrets.js';
import type { RecordSummary } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import { messageOf } from '../../util/errors.js';
import { parseArguments } from '../../util/json/syntax.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { serversOf } from '../servers/servers.js';
import { syncOf } from '../sync/sync.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { PageRuns } from '../verdicts/page-runs.js';
import { verdictsOf } from '../verdicts/verdicts.js';

/** `secrets` go to the library with the finished test. */
export type Proposal = ProposedTest & { secrets: string[] };

type Loaded = RecordedCall & { secrets: string[]; step: RecordedStep };

const UNMEASURED = 'So a fresh id is expected as it is now: put <any> in its place.';

/** Makes tests from the calls in the history. */
export class TestProposer {
  constructor(private readonly core: Core) {}

  /** One step for each row, in the order in which the records began. */
  async propose(rows: RecordSummary[], signal: AbortSignal): Promise<Proposal> {
    const ordered = [...rows].sort(
      (a, b) => a.first.startedAt - b.first.startedAt || a.latest.startedAt - b.latest.startedAt,
    );
    const calls = await Promise.all(ordered.map((row) => this.load(row)));
    const notes = await this.takeControls(calls, signal);
    const { uri, secrets: host } = syncOf(this.core).files ?? {};
    const secrets = [
      ...calls.flatMap(({ secrets }) => secrets),
      ...(await unnamedSecrets(
        calls.map(({ record }) => [record.input, record.comment]),
        host,
      )),
      ...(await outputSecrets(
        calls.map(({ record, controls = [] }) => [
          record.output,
          record.structuredContent,
          record.error,
          controls.map(({ output }) => output),
        ]),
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

  /** Runs the whole scenario twice, outside the history. Resolves with a note if it cannot. */
  private async takeControls(calls: Loaded[], signal: AbortSignal): Promise<string[]> {
    const [first] = calls;
    const server = first && serversOf(this.core).forCall(first.record);
    if (!server?.live) return [`Its server is not connected, so nothing shows what varies. ${UNMEASURED}`];
    const runs = new PageRuns(this.core, server, await policyOf(this.core).read(), signal);
    const steps = calls.map(({ step }) => step);
    const refused = steps.find((step) => !runs.mayRepeat(step));
    if (refused)
      return [`${refused.call.toolName} may write, so it was not sent again to see what varies. ${UNMEASURED}`];
    try {
      const answers = [await runs.run(steps)];
      while (answers.length < CONFIRMING_RUNS) {
        await pauseAfter(Date.now(), signal);
        answers.push(await runs.run(steps));
      }
      for (const [index, call] of calls.entries())
        call.controls = answers.map((run) => sampleOfStep(run[index] as RecordedStep));
      return [];
    } catch (error) {
      signal.throwIfAborted();
      return [`A control run failed. ${messageOf(error)} ${UNMEASURED}`];
    }
  }

  private async load(row: RecordSummary): Promise<Loaded> {
    const { core } = this;
    const { reader } = core;
    const { id, latest } = row;
    const [listedRecord, call, evidence] = await Promise.all([
      reader.record(id, latest.id),
      requireBody(reader, latest.id),
      evidenceOf(core).read(row),
    ]);
    const step = stepOf(call, evidence.get(latest.id));
    const record = { ...listedRecord, input: step.body.input };
    const { replies } = call.body;
    const [stored] = latest.definition ? await reader.definitions(latest.definition) : [];
    const server = serversOf(core).forCall(record);
    const listed = server?.tools.value.items.find(({ name }) => name === record.toolName);
    const given = [stored, listed].flatMap((tool) =>
      inputSecrets(parseArguments(record.input), replies?.answers ?? [], tool),
    );
    const verdicts = verdictsOf(core);
    return {
      record,
      replies,
      step,
      runStartedAt:
        step.run?.startedAt ?? (server?.live?.session.id === latest.sessionId ? server?.live?.openedAt : undefined),
      isFixed: record.rating === 'bad' && (await verdicts.briefOn(row))?.change === 'changed',
      rules: await verdicts.rulesOf(row),
      secrets: [...given, ...(replies?.secrets ?? [])],
    };
  }
}
