import { stillHolds } from '../../model/compare/controls.js';
import { isOther } from '../../model/compare/difference.js';
import { stepOf } from '../../model/compare/verdict.js';
import { type IntendedCall, maySend } from '../../model/policy/permission.js';
import type { Policy } from '../../model/policy/policy.js';
import { baselineIdOf } from '../../model/records/judged.js';
import { lastOf } from '../../model/replay/setup.js';
import { NotRepeatable, onlyUnasked } from '../../model/saved-tests/proof.js';
import { TestSession } from '../../model/saved-tests/session.js';
import type { SavedTest, TestRun } from '../../model/saved-tests/types.js';
import { type Mark, scoreLine, TEST_MARKS } from '../../model/score.js';
import type { CallWithBody, RecordSummary } from '../../model/types.js';
import type { RecordEvidence } from '../../project/evidence-file.js';
import { requireBody } from '../../store/reader.js';
import { messageOf } from '../../util/errors.js';
import type { Core } from '../core.js';
import { FlaggedRerun, labelOf } from '../jobs/flagged-rerun.js';
import { callsOfTest, connectOf } from '../jobs/page-tests.js';
import { type SavedTests, savedTestsOf, type TestSummary } from '../jobs/saved-tests.js';
import { policyOf } from '../policy/project-policy.js';
import { rerunsOf } from '../policy/reruns.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { PageRuns } from '../verdicts/page-runs.js';
import { type Brief, verdictsOf } from '../verdicts/verdicts.js';
import type { Finding, Job } from '../jobs/job.js';
import { jobsOf } from '../jobs/jobs.js';
import { TestBatch } from '../jobs/test-batch.js';
import { watchStatusOf } from './watch-status.js';

/** The report names no more than these of what waits. The line that sums it up counts them all. */
const LISTED_WAITS = 20;
const BATCH = 50;
const SMALL_BYTES = 100_000;

function whyNot(calls: IntendedCall[]): string {
  const unlisted = calls.find(({ server, tool }) => !server.tools.some(({ name }) => name === tool));
  if (unlisted) return `The server does not list ${unlisted.tool}.`;
  return `The server does not declare ${[...new Set(calls.map(({ tool }) => tool))].join(' or ')} read-only.`;
}

function markOf({ review }: RecordSummary, brief: Brief | undefined): Mark {
  if (!brief || brief.change === 'unknown') return 'unknown';
  if (review?.rating === 'good') return brief.regressed ? 'regressed' : 'hold';
  return brief.change === 'changed' ? 'changed' : 'unchanged';
}

/** What follows a save: the restarted servers' flags, Good records and tests. It sends only what may go unasked. */
export class SaveRerun extends FlaggedRerun {
  override isOfSave = true;
  protected override readonly unasked = true;
  /** Of whatever has no rerun in the history. */
  private readonly marks: Mark[] = [];
  private waits = 0;
  /** The rated calls of the Good records still to come, and the batch of them that was read last. */
  private unread: string[] = [];
  private batch?: { calls: CallWithBody[]; stored: RecordEvidence };

  /** @param cause A sentence, such as "server.js was saved." */
  constructor(
    core: Core,
    private readonly flags: RecordSummary[],
    private readonly restarted: Server[],
    private readonly cause: string,
  ) {
    super(core);
  }

  protected override async work(): Promise<void> {
    const { core } = this;
    this.status = `${this.cause} Waiting for the server…`;
    const [policy] = await Promise.all([policyOf(core).read(), this.awaitServers(this.restarted)]);
    await this.rerunEach(this.flags, policy);
    const good = await core.store.archived();
    this.unread = good.filter(({ first }) => first.size < SMALL_BYTES).map(baselineIdOf);
    await this.rerunEach(good, policy);
    const tests = savedTestsOf(core).linked;
    if (tests) await this.runTests(tests, policy);
  }

  protected override summary(): string {
    const marks = [...this.marks, ...[...this.verdicts].map(([record, verdict]) => markOf(record, verdict()))];
    return `${this.cause} ${scoreLine([...marks, ...Array<Mark>(this.total - marks.length).fill('not run')])}.`;
  }

  /** The rerun itself refuses what may not go unasked. */
  protected override async approve(): Promise<void> {}

  private wait(label: string, why: string, action: Finding['action'], waiting?: IntendedCall[]): void {
    this.marks.push('wait');
    if (++this.waits <= LISTED_WAITS) this.found({ text: `Waits for you: ${label}. ${why}`, action, waiting });
  }

  private async rerunEach(all: RecordSummary[], policy: Policy): Promise<void> {
    const [servers, reruns] = [serversOf(this.core), rerunsOf(this.core)];
    const records = all.filter(({ first }) => this.restarted.some((it) => it === servers.forCall(first)));
    this.total += records.length;
    await this.each(records, labelOf, 'Not sent', async (record, label) => {
      const server = servers.requireRoute(record.first.server, [record.first.toolName]);
      const isGood = record.review?.rating === 'good';
      const isAllowed = this.isDown(server) || maySend(policy, 'automatic', reruns.callOf(record));
      const call = isAllowed ? undefined : reruns.callOf(record, await reruns.inputOf(record));
      if (call && !maySend(policy, 'automatic', call)) {
        const start = (): Job => jobsOf(this.core).start(FlaggedRerun, [record]);
        watchStatusOf(this.core).holdBack(record);
        return this.wait(label, whyNot([call]), { label: 'Rerun', start }, isGood ? [call] : undefined);
      }
      if (isGood && (await this.holds(record, server, policy))) return void this.marks.push('hold');
      await this.rerun(record, label);
    });
  }

  /** Most Good records hold, and storing each call would cost more than making it. Any doubt leads to a real rerun. */
  private async holds(record: RecordSummary, server: Server, policy: Policy): Promise<boolean> {
    const { core, signal } = this;
    const [id, verdicts] = [baselineIdOf(record), verdictsOf(core)];
    if (this.isDown(server) || (record.latest.id !== id && isOther(await verdicts.briefOn(record)))) return false;
    const { rated, stored } = await this.ratedCall(id);
    const runs = new PageRuns(core, server, policy, signal);
    // A real rerun replays a setup, or else learns whether the answer does without it.
    if (stored.get(id)?.mayNeedSetup || !runs.onlyReads(stepOf(rated))) return false;
    const replay = runs.replay(runs.live, { isHurried: true });
    const repeat = async (): Promise<ReturnType<typeof stepOf>> =>
      lastOf(await replay.run([stepOf(rated, stored.get(id))]));
    const answer = await repeat();
    const isSame = (part: 'result' | 'error'): boolean => answer.body[part] === rated.body[part];
    if (isSame('result') && isSame('error') && answer.call.status === rated.call.status) return true;
    const [evidence, rules] = await Promise.all([evidenceOf(core).ofBaseline(record), verdicts.rulesOf(record)]);
    return stillHolds(stepOf(rated, evidence), answer, { evidence, rules, repeat, signal });
  }

  /** Read in batches, since a transaction takes longer than a quick call. */
  private async ratedCall(id: string): Promise<{ rated: CallWithBody; stored: RecordEvidence }> {
    const { store } = this.core;
    const find = (): CallWithBody | undefined => this.batch?.calls.find(({ call }) => call.id === id);
    if (!find()) {
      const at = this.unread.indexOf(id);
      const ids = at < 0 ? [id] : this.unread.slice(at, at + BATCH);
      const [calls, stored] = await Promise.all([store.callsWithBodies(ids), store.evidence(ids)]);
      this.batch = { calls, stored };
    }
    return { rated: find() ?? (await requireBody(store, id)), stored: this.batch?.stored ?? new Map() };
  }

  private async runTests(tests: SavedTests, policy: Policy): Promise<void> {
    const { core, signal } = this;
    await tests.refresh();
    if (tests.error) this.found({ text: `Cannot read the saved tests. ${tests.error}` });
    for (const { error } of tests.listing?.broken ?? []) this.found({ text: error });
    const due: [TestSummary, IntendedCall[]][] = [];
    for (const test of tests.listing?.tests ?? []) {
      // One that cannot be planned may be about any server, and its run says what is wrong.
      const planned = await callsOfTest(core, tests, test.id).catch(() => []);
      const isAffected = planned.some(({ server }) => this.restarted.includes(server) && !this.isDown(server));
      if (isAffected || (!planned.length && (await this.mayBeOurs(tests, test.id))))
        due.push([test, planned.filter(({ server }) => server.live).map(({ call }) => call)]);
    }
    // Those of the flags go first.
    const flagged = new Set(this.flags.map(({ id }) => id));
    const isOfFlag = ({ record = '' }: TestSummary): boolean => flagged.has(record);
    due.sort(([a], [b]) => +isOfFlag(b) - +isOfFlag(a));
    this.total += due.length;

    const session = new TestSession(connectOf(core, tests, signal), policy);
    const firstPasses: [string, TestRun][] = [];
    const run = async ([test, calls]: (typeof due)[number], label: string): Promise<void> => {
      const { id, lastRun } = test;
      const ran = await this.runUnasked(tests, session, await tests.get(id), calls, policy, label);
      if (!ran) return;
      this.marks.push(TEST_MARKS[ran.status]);
      if (ran.message)
        this.found({ text: `${ran.status === 'failed' ? 'Failed' : 'Could not run'}: ${label}. ${ran.message}` });
      if (ran.message || isOfFlag(test) || (lastRun && (lastRun.stale || lastRun.status !== 'passed'))) {
        await tests.library.addRun(id, ran);
        void tests.refresh(id);
      } else if (!lastRun) firstPasses.push([id, ran]);
    };
    await this.each(due, ([{ name }]) => `the test "${name}"`, 'No result', run).finally(() => {
      session.close().catch(core.report);
    });
    this.store(tests, firstPasses).catch((error: unknown) =>
      core.report(`A test's run was not stored. ${messageOf(error)}`),
    );
  }

  private async mayBeOurs(tests: SavedTests, id: string): Promise<boolean> {
    const named = serversOf(this.core).find((await tests.get(id)).test.server);
    return !named || this.restarted.includes(named);
  }

  /** Undefined if it waits for the user. */
  private async runUnasked(
    tests: SavedTests,
    session: TestSession,
    saved: SavedTest,
    foreseen: IntendedCall[],
    policy: Policy,
    label: string,
  ): Promise<TestRun | undefined> {
    const approve = onlyUnasked(policy);
    const isListed = ({ server, tool }: IntendedCall): boolean => server.tools.some(({ name }) => name === tool);
    try {
      // A test of a tool that is gone must fail, and not wait.
      if (foreseen.every(isListed)) approve(foreseen);
      // The run has a process of its own, which may list other hints.
      return await session.run(saved, { signal: this.signal, approve });
    } catch (error) {
      if (!(error instanceof NotRepeatable)) throw error;
      const offered = new Map(error.calls.map((call) => [call.tool, call]));
      const start = (): Job => jobsOf(this.core).start(TestBatch, tests, [saved.id]);
      return void this.wait(label, whyNot(error.calls), { label: 'Run', start }, [...offered.values()]);
    }
  }

  /** After the report, which need not wait for it. The next save ends it. */
  private async store(tests: SavedTests, runs: [string, TestRun][]): Promise<void> {
    for (const [id, run] of runs) {
      if (this.signal.aborted) return;
      await tests.library.addRun(id, run);
    }
  }
}
