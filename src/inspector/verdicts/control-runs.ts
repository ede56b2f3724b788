import type { Evidence, RecordedStep } from '../../model/compare/evidence.js';
import { stepOf } from '../../model/compare/verdict.js';
import { isAnswer, baselineIdOf } from '../../model/records/judged.js';
import { MAX_SETUP, Measuring, setupStepOf } from '../../model/replay/setup.js';
import type { Policy } from '../../model/policy/policy.js';
import type { Call, RecordSummary } from '../../model/types.js';
import { isReadOnly } from '../../model/definitions/hints.js';
import { callPages, requireBody } from '../../store/reader.js';
import { messageOf } from '../../util/errors.js';
import { effect, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { logOf } from '../log/message-log.js';
import { policyOf } from '../policy/project-policy.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';
import { evidenceOf } from './evidence.js';
import { isLocal, isOnLiveRun, PageRuns, runsCodeOf } from './page-runs.js';

/** A session begins once its server has started, which takes at most about this long. */
const START_MS = 10_000;
/** Results serve only to carry ids forward, so the older ones of a long setup are left out. */
const SETUP_RESULTS_LENGTH = 1_000_000;

const HUGE_READ_BYTES = 5_000_000;

/** A huge read is left out, since every later rerun of any tool would have to load it. */
const mayBeSetup = (call: Call): boolean =>
  isAnswer(call) && !call.isApart && !call.unasked && !(call.size > HUGE_READ_BYTES && isReadOnly(call.annotations));

/** Measures the noise of calls as they are rated, one record at a time and in the background. */
class ControlRuns {
  /** The records that the policy kept from being measured. */
  @tracked private refused: string[] = [];
  private readonly waiting = new Set<string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly stop = new AbortController();
  private isWorking = false;

  constructor(private readonly core: Core) {
    const history = untracked(() => core.history);
    effect(() => void (core.history !== history && this.stop.abort()));
    let seen: Policy | undefined;
    effect(() => {
      const { refused } = this;
      const policy = refused.length && !this.stop.signal.aborted ? policyOf(core).current : undefined;
      if (seen && policy && policy !== seen) untracked(() => this.retry(refused));
      seen = policy;
    });
  }

  /** Notes at once what came before the rated call, since the store may drop that. */
  async follow(id: string): Promise<void> {
    const [record] = await this.core.store.summaries([id]);
    if (!record?.review?.rating) return;
    this.waiting.add(id);
    await this.factsOf(record, true);
    void this.work();
  }

  /** A rerun needs them, so its record goes first. */
  async finish(id: string): Promise<void> {
    await this.running.get(id);
    if (!this.waiting.delete(id)) return;
    const measuring = this.measure(id).catch(
      (error: unknown) => void (this.stop.signal.aborted || this.core.report(error)),
    );
    this.running.set(id, measuring);
    await measuring;
    this.running.delete(id);
  }

  /** Keeps only these steps of a record's setup. */
  async trim(record: RecordSummary, setup: Evidence['setup'] = []): Promise<void> {
    await this.running.get(record.id);
    const update = { setup, mayNeedSetup: setup.length > 0, isTrimmed: true };
    await evidenceOf(this.core).add(record, new Map([[baselineIdOf(record), update]]));
  }

  /** The evidence of the call that the record's reruns are compared with, with its run and its setup if the store knows them. */
  async factsOf(record: RecordSummary, isShared = false): Promise<Evidence | undefined> {
    const { store } = this.core;
    const [id, keeper] = [baselineIdOf(record), evidenceOf(this.core)];
    const known = await keeper.ofBaseline(record);
    // What was found while the record had no rating is not in the project's file yet.
    if (known?.setup) return isShared ? (await keeper.add(record, new Map([[id, {}]]))).get(id) : known;
    const call = (await store.callRows([id]))[0]?.latest;
    const session = (await store.sessions()).find((it) => it.id === call?.sessionId);
    if (!call || !session || session.source === 'import') return known;
    const server = serversOf(this.core).forCall(call);
    const openedAt = server && isOnLiveRun(server, call) ? server.live?.openedAt : undefined;
    const runs = server && new PageRuns(this.core, server, await policyOf(this.core).read(), this.stop.signal);
    const run = known?.run ?? {
      data: runs?.data,
      startedAt: openedAt ?? session.startedAt - START_MS,
      project: syncOf(this.core).files?.uri,
    };
    const setup: RecordedStep[] = [];
    let room = SETUP_RESULTS_LENGTH;
    for (const { id } of await this.callsBefore(call)) {
      for (const earlier of await store.callsWithBodies([id])) setup.unshift(setupStepOf(earlier, room));
      room -= setup[0]?.body.result?.length ?? 0;
    }

    const mayNeedSetup = setup.some((step) => !isReadOnly(step.call.annotations) && !runs?.onlyReads(step));
    return (await keeper.add(record, new Map([[id, { run, setup, mayNeedSetup }]]))).get(id);
  }

  /** The latest calls of its run, newest first. */
  private async callsBefore({ id, sessionId, startedAt, isApart }: Call): Promise<Call[]> {
    const { store } = this.core;
    const calls: Call[] = [];
    for await (const ids of isApart
      ? []
      : callPages(store, { session: sessionId, to: new Date(startedAt + 1).toISOString() })) {
      const page = (await store.callRows(ids)).map(({ latest }) => latest);
      calls.push(...page.filter((call) => call.id !== id && mayBeSetup(call)));
      if (calls.length >= MAX_SETUP) break;
    }
    return calls.slice(0, MAX_SETUP);
  }

  private retry(ids: string[]): void {
    for (const id of ids) this.waiting.add(id);
    void this.work();
  }

  /** A server that the user has stopped is not started for control runs. */
  private retryOnceConnected(server: Server, id: string): void {
    const stop = effect(() => {
      if (!server.live) return;
      stop();
      untracked(() => this.retry([id]));
    });
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    for (const id of this.waiting) await this.finish(id);
    this.isWorking = false;
  }

  private async measure(id: string): Promise<void> {
    const { core } = this;
    const { signal } = this.stop;
    const [record] = await core.store.summaries([id]);
    const server = record && serversOf(core).forCall(record.first);
    if (!record?.review?.rating || !server || !isLocal(server) || signal.aborted) return;
    if (!server.live) return this.retryOnceConnected(server, id);
    if (server.tools.value.fetchedAt === undefined) await server.refresh('tools', 'use');
    const [rated, evidence, policy] = await Promise.all([
      requireBody(core.store, baselineIdOf(record)),
      this.factsOf(record),
      policyOf(core).read(),
    ]);
    const step = stepOf(rated, evidence);
    const runs = new PageRuns(core, server, policy, signal);
    // Those that followed a rerun were not made a second apart.
    if (!evidence || evidence.controls?.some(({ rerun }) => !rerun) || !isAnswer(rated.call)) return;
    this.refused = [...this.refused.filter((other) => other !== id), ...(runs.mayRepeat(step) ? [] : [id])];
    if (!runs.mayRepeat(step)) return;
    const isOnDisk = (): Promise<boolean> => runsCodeOf(server, rated.call, evidence.run?.startedAt);
    const isLive = (): boolean => isOnLiveRun(server, rated.call) && runs.onlyReads(step);
    if (!(await isOnDisk())) {
      // After an edit, only the page's own process still runs the rated code.
      if (!isLive()) return;
      runs.shared = runs.live;
    }
    const isRatedCode = async (): Promise<boolean> => (runs.shared ? isLive() : isOnDisk());
    // A save must not wait for runs that can no longer teach.
    const run = async (steps: RecordedStep[]): Promise<RecordedStep[]> =>
      (await isRatedCode()) ? runs.run(steps) : Promise.reject(new Error('The code changed meanwhile.'));
    try {
      const known = runs.shared ? { ...evidence, setup: [] } : evidence;
      const measured = await new Measuring(
        step,
        { mayRepeat: runs.mayRepeat, onlyReads: runs.onlyReads, run },
        signal,
      ).measure(known, record.review.rating === 'bad');
      if (!(await isRatedCode())) return;
      // The page's own process has had the setup, and shows nothing about it.
      const update = runs.shared ? { controls: measured.controls?.map(({ runs }) => ({ runs })) } : measured;
      await evidenceOf(core).add(record, new Map([[rated.call.id, update]]));
    } catch (error) {
      signal.throwIfAborted();
      this.note(server, `No control runs of ${rated.call.toolName} were made. ${messageOf(error)}`);
    }
  }

  /** The verdict on a rerun says what it lacks, so this needs no notice. */
  private note({ name, live }: Server, text: string): void {
    logOf(this.core).add({ server: name, sessionId: live?.session.id }, { kind: 'note', text }, String);
  }
}

export const controlRunsOf = service('controlRuns', 'history', (core) => new ControlRuns(core));
