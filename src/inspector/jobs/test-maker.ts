import { stepOf } from '../../model/compare/verdict.js';
import { baselineIdOf } from '../../model/records/judged.js';
import { setupOf } from '../../model/replay/setup.js';
import { type Flag, type Proof, proveTest } from '../../model/saved-tests/proof.js';
import { asItStands, type MadeTest, makeTest, type TestSource } from '../../model/saved-tests/propose/make-test.js';
import type { SavedTest } from '../../model/saved-tests/types.js';
import type { RecordSummary } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import { untilAborted } from '../../util/async.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { serversOf } from '../servers/servers.js';
import { syncOf } from '../sync/sync.js';
import { controlRunsOf } from '../verdicts/control-runs.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { PageRuns } from '../verdicts/page-runs.js';
import { verdictsOf } from '../verdicts/verdicts.js';
import { connectOf } from './page-tests.js';
import { type SavedTests, savedTestsOf } from './saved-tests.js';

export type { MadeTest };

export type Saved = SavedTest & { notes: string[] };

/** Makes tests from the calls in the history, saves them and proves them. */
export class TestMaker {
  constructor(private readonly core: Core) {}

  /** One step for each row, in the order in which the records began. A single record brings its setup. */
  async make(rows: RecordSummary[], signal: AbortSignal): Promise<MadeTest> {
    const { core } = this;
    const ordered = rows.toSorted(
      (a, b) => a.first.startedAt - b.first.startedAt || a.latest.startedAt - b.latest.startedAt,
    );
    const server = ordered[0] && serversOf(core).forCall(ordered[0].first);
    // One that does not start is told of in a note.
    if (server?.isRestartable && !server.live) await untilAborted(Promise.allSettled([server.ready()]), signal);
    if (server?.live && !server.tools.value.fetchedAt) await untilAborted(server.refresh('tools', 'use'), signal);
    const sources = await untilAborted(Promise.all(ordered.map((row) => this.sourceOf(row))), signal);
    const stored = await Promise.all(
      ordered.map(({ latest }) => (latest.definition ? core.reader.definitions(latest.definition) : [])),
    );
    const { uri: projectUri, secrets } = syncOf(core).files ?? {};
    const repeater = server?.live && new PageRuns(core, server, await policyOf(core).read(), signal);
    const tools = [...stored.flat(), ...(server?.tools.value.items ?? [])];
    return makeTest(sources, { repeater, tools, projectUri, secrets, signal });
  }

  /** With no edit, under a name of its own. */
  async saveAsItStands(made: MadeTest): Promise<Saved> {
    const saved = await this.tests.library.saveMade(made.name, asItStands(made), { secrets: made.secrets });
    await this.tests.refresh(saved.id);
    return { ...saved, notes: [...new Set([...made.notes, ...saved.notes])] };
  }

  /** Tries a test, against the flag with this id if there is one, and keeps the outcome. */
  async prove(testId: string, recordId: string | undefined, signal = new AbortController().signal): Promise<Proof> {
    const { core, tests } = this;
    const [saved, policy] = await Promise.all([tests.library.get(testId), policyOf(core).read()]);
    const flag = await this.flagOf(recordId ?? saved.test.record);
    const proof = await proveTest(saved, flag, { connect: connectOf(core, tests, signal), policy, signal });
    await tests.library.addProof(testId, proof);
    await tests.refresh(testId);
    return proof;
  }

  private get tests(): SavedTests {
    const tests = savedTestsOf(this.core).linked;
    if (!tests) throw new Error('Link the project folder first.');
    return tests;
  }

  private async flagOf(id: string | undefined): Promise<Flag | undefined> {
    const { reader } = this.core;
    const [record] = id ? await reader.summaries([id]) : [];
    if (record?.review?.rating !== 'bad') return undefined;
    const evidence = await evidenceOf(this.core).ofBaseline(record);
    const call = stepOf(await requireBody(reader, baselineIdOf(record)), evidence);
    return { id: record.id, call, setup: setupOf(evidence) };
  }

  /** A Good record is expected as it was rated, even if it has regressed since. */
  private async sourceOf(row: RecordSummary): Promise<TestSource> {
    const { core } = this;
    const { id, latest, review } = row;
    const callId = review?.rating === 'good' ? baselineIdOf(row) : latest.id;
    await controlRunsOf(core).finish(id);
    const rated = await controlRunsOf(core).factsOf(row);
    const [record, call, known] = await Promise.all([
      core.reader.record(id, callId),
      requireBody(core.reader, callId),
      evidenceOf(core).read(row),
    ]);
    const own = known.get(callId);
    const live = serversOf(core).forCall(record)?.live;
    const run = own?.run ?? { startedAt: live && live.session.id === call.call.sessionId ? live.openedAt : undefined };
    const verdicts = verdictsOf(core);
    return {
      record,
      step: { ...stepOf(call, own), run },
      evidence: own?.setup ? own : rated,
      isFixed: review?.rating === 'bad' && (await verdicts.briefOn(row))?.change === 'changed',
      rules: await verdicts.rulesOf(row),
    };
  }
}
