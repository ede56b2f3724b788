import type { RecordedStep } from '../../model/compare/evidence.js';
import { stepOf } from '../../model/compare/verdict.js';
import { baselineIdOf, isAnswer } from '../../model/records/judged.js';
import { buildRecord, isLost } from '../../model/records/record.js';
import { intendedCallOf } from '../../model/replay/permissions.js';
import { type Rerun, settle } from '../../model/replay/settle.js';
import { setupOf } from '../../model/replay/setup.js';
import type { CallWithBody, InspectorRecord, RecordSummary } from '../../model/types.js';
import { noSuchRecord, requireBody } from '../../store/reader.js';
import { untilAborted } from '../../util/async.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { type CallOptions, execute } from '../calls/execute.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { controlRunsOf } from './control-runs.js';
import { evidenceOf } from './evidence.js';
import { hasWritten, isOnLiveRun, PageRuns, runsCodeOf } from './page-runs.js';
import { verdictsOf } from './verdicts.js';

/** One rerun of a record: its setup, its call, and the runs that settle its verdict. */
class Rerunning {
  private readonly signal: AbortSignal;

  constructor(
    private readonly core: Core,
    private readonly record: RecordSummary,
    private readonly server: Server,
    private readonly options: CallOptions,
  ) {
    this.signal = options.signal ?? new AbortController().signal;
  }

  async run(): Promise<Rerun['made']> {
    const { core, record, server, signal } = this;
    const controls = controlRunsOf(core);
    const live = await untilAborted(server.ready(), signal);
    await untilAborted(controls.finish(record.id), signal);
    if (server.tools.value.fetchedAt === undefined) await untilAborted(server.refresh('tools', 'use'), signal);
    const [rated, evidence, declared] = await Promise.all([
      requireBody(core.store, baselineIdOf(record)),
      record.review?.rating ? controls.factsOf(record) : undefined,
      policyOf(core).read(),
    ]);
    const step = stepOf(rated, evidence);
    const rule = { server: server.name, tool: rated.call.toolName };
    const vouched = this.options.onlyReads ? [{ rule, coversInput: (): boolean => true }] : [];
    const policy = { ...declared, readOnly: [...declared.readOnly, ...vouched] };
    const runs = new PageRuns(core, server, policy, signal);
    if (this.options.unasked) await runs.approve([intendedCallOf(server.destination, step)]);
    const needed = setupOf(evidence);
    const isRepeatable = needed.every(runs.mayRepeat);
    const setup = isRepeatable || this.options.withSetup ? needed : [];
    const isScratch = server.destination.canBeScratch && policy.scratch.has(server.name);
    const isDirty = hasWritten(server, policy);
    // An unrated record is rerun as it was called: on the page's own process, with the state that this has.
    const isApart =
      setup.length > 0 || Boolean(record.review?.rating && isScratch && (isDirty || !runs.onlyReads(step)));

    const servers = isApart ? runs.fresh() : runs.live;
    try {
      const replay = runs.replay(servers, isRepeatable ? {} : { approve: undefined });
      const replayed = await replay.prepare(setup);
      const { via, ...opened } = await servers.handOver(server);
      const made = await execute(core, {
        ...this.options,
        server,
        via,
        live: via && live,
        toolName: rated.call.toolName,
        input: replay.inputOf(step, opened),
        rerunOf: { id: record.id, after: record.latest.startedAt },
        trigger: 'rerun',
      });
      if (!isAnswer(made.call) || isLost(rated)) return made;
      // The state that it met cannot be made again, so only that same process can confirm it.
      const hasOwnState = isApart ? !isRepeatable : isDirty || !runs.onlyReads(step);
      if (hasOwnState) runs.shared = servers;
      else await servers.close();
      const rerun = {
        rated,
        evidence,
        made,
        run: replay.factsOf(opened),
        setup: hasOwnState ? [] : setup,
        replayed: isApart ? replayed : undefined,
        isAlone: isApart ? !setup.length : !isDirty && !isOnLiveRun(server, rated.call),
      };
      await this.settle(rerun, runs).catch(core.report);
      return made;
    } finally {
      await servers.close();
    }
  }

  private async settle(rerun: Rerun, runs: PageRuns): Promise<void> {
    const { core, record, server, signal } = this;
    const { rated, made, replayed } = rerun;
    const rules = await verdictsOf(core).rulesOf(record);
    const isSameRun = isOnLiveRun(server, rated.call) && isOnLiveRun(server, made.call);
    const mayRepeat = (step: RecordedStep): boolean => (runs.shared ? runs.onlyReads(step) : runs.mayRepeat(step));
    const evidence =
      rerun.evidence ??
      (made.body.result === rated.body.result ? undefined : await controlRunsOf(core).factsOf(record));
    const facts = async (): Promise<{ isRatedCode: boolean; hadState: boolean }> => ({
      isRatedCode:
        (isSameRun && runs.shared !== undefined) ||
        (rated.call.definition === made.call.definition &&
          (await runsCodeOf(server, rated.call, evidence?.run?.startedAt))),
      hadState: isSameRun || Boolean(replayed?.length),
    });
    const { onlyReads, data } = runs;
    const repeater = { mayRepeat, onlyReads, data, run: runs.run.bind(runs) };
    const { judgement, updates } = await settle({ ...rerun, evidence }, { rules, repeater, facts, signal }).finally(
      () => runs.dropNext(),
    );
    if (judgement.change !== 'same' || replayed || updates.size > 1) await evidenceOf(core).add(record, updates);
  }
}

/** Sends a record's call again, after the setup that it needs. It resolves once the verdict is settled. */
export async function sendAgain(core: Core, id: string, options: CallOptions): Promise<CallWithBody> {
  const { store, source, history } = core;
  // Its later steps must not reach the next user's history.
  const signal = AbortSignal.any([history.life.signal, ...(options.signal ? [options.signal] : [])]);
  await source?.copies.copy(id);
  const [record] = await store.summaries([id]);
  if (!record) throw noSuchRecord(id);
  const server = serversOf(core).requireRoute(record.first.server, [record.first.toolName]);
  const calls = activeCallsOf(core);
  calls.rerunning = new Set(calls.rerunning).add(id);
  return new Rerunning(core, record, server, { ...options, signal }).run().finally(() => {
    calls.rerunning = new Set([...calls.rerunning].filter((other) => other !== id));
  });
}

/** The same for the public API. Making a record of large results takes time and memory, so views do without. */
export async function rerun(core: Core, id: string, options: CallOptions): Promise<InspectorRecord> {
  const [{ store }, report] = [core, core.reporter()];
  const made = await sendAgain(core, id, options);
  try {
    return await store.record(id, made.call.id);
  } catch (error) {
    // The record was deleted meanwhile, or the store failed. The call happened, so the caller gets it.
    report(error);
    return { ...buildRecord(made, made, undefined, 0), id };
  }
}
