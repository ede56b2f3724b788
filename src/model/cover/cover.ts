import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { Lanes } from '../../util/lanes.js';
import { pauseAfter } from '../compare/controls.js';
import { requiredOf } from '../definitions/subschemas.js';
import { type Destination, type IntendedCall, maySend, onlyReads } from '../policy/permission.js';
import type { Policy } from '../policy/policy.js';
import { permissionsOf } from '../replay/permissions.js';
import { Replay } from '../replay/replay.js';
import type { Repeater } from '../replay/setup.js';
import { type Proof, proveTest } from '../saved-tests/proof.js';
import { asItStands, makeTest, recordOfStep, type Workshop } from '../saved-tests/propose/make-test.js';
import { withoutSecrets } from '../saved-tests/secrets/without-secrets.js';
import type { Connect } from '../saved-tests/session.js';
import type { Test } from '../saved-tests/types.js';
import { outputSecrets } from '../secrets/find-secrets.js';
import { SecretSet } from '../secrets/secret-set.js';
import { HIDDEN } from '../servers/redact.js';
import type { Tool } from '../types.js';
import type { Fault } from './faults.js';
import { KnownValues } from './known-values.js';
import { creates, removes } from './names.js';
import { type Scenario, Search } from './search.js';
import { type Bench, judged, KeptOut } from './trial.js';
import { dataOf, deeplyUnfolded } from '../calls/data.js';
import type { RecordedStep } from '../compare/evidence.js';
import { leavesOf } from '../saved-tests/propose/leaves.js';
import { sampleOfStep } from '../saved-tests/propose/sample.js';

export interface ToolCover {
  tool: string;
  /** How many saved tests call it. */
  tests: number;
  /** The id of the test that was saved now. */
  written?: string;
  /** What that test leaves unchecked. */
  notes?: string[];
  /** Why it was not reached, or why it got no test. */
  reason?: string;
  /** How many of its variations there was no time for. */
  untried?: number;
  /** The policy keeps it from being called. */
  isRefused?: boolean;
  findings: Fault[];
}

export interface Covering extends Pick<Workshop, 'projectUri' | 'secrets' | 'signal'> {
  server: Destination & { tools: Tool[] };
  connect: Connect;
  policy: Policy;
  /** The calls of records and logs, the best first. */
  seeds: Scenario[];
  /** See `Supplies.fixture`. */
  fixture: string[];
  /** See `testCounts`. */
  tests: Map<string, number>;
  /** Saves a proven test, and gives its id. Without it, no test is made. */
  save?(name: string, test: Test): Promise<string>;
  onProgress(doing: string, done: number, total: number): void;
}

/** Most of a start is waiting. */
const PROCESSES_AT_ONCE = 5;

const mayAgreeByChance = (step: RecordedStep): boolean =>
  [...leavesOf(deeplyUnfolded(dataOf(sampleOfStep(step).output)))].some(
    ({ steps, value }) => steps.includes(1) || (typeof value === 'number' && !Number.isInteger(value)),
  );

/** One run of `cover` on one server. */
class Cover {
  private readonly known = new KnownValues();
  private readonly writes: Scenario[] = [];
  private readonly lanes: Lanes;
  private readonly permissions: ReturnType<typeof permissionsOf>;
  private readonly seeds: Scenario[];
  private readonly searches: Search[];
  private readonly outcomes = new Map<Search, Pick<ToolCover, 'written' | 'notes' | 'reason'>>();

  constructor(private readonly covering: Covering) {
    const { server, policy, connect, signal } = covering;
    this.lanes = new Lanes(server.canBeScratch ? PROCESSES_AT_ONCE : 1);
    const { approve, mayRepeat } = (this.permissions = permissionsOf(policy, server));
    const bench: Bench = { server: server.name, connect, approve, signal };
    const isUsable = ({ setup, step }: Scenario): boolean =>
      [...setup, step].every((it) => mayRepeat(it) && !it.body.input.includes(HIDDEN));
    this.seeds = [...covering.seeds, ...this.policySeeds()].filter(isUsable);
    const isCallable = ({ name }: Tool): boolean =>
      maySend(policy, 'automatic', this.callOf(name)) || this.seeds.some(({ step }) => step.call.toolName === name);
    const tools = [...new Map(server.tools.map((tool) => [tool.name, tool])).values()];
    this.searches = tools.filter(isCallable).map((tool) => new Search(tool, bench));
  }

  async run(): Promise<ToolCover[]> {
    const { searches, covering } = this;
    for (const { setup, step } of this.seeds) this.known.learnInput(step, setup);
    // Each round draws on what the earlier ones found. Nothing is learnt within one, so their order does not matter.
    const roundOf = ({ tool }: Search): number =>
      this.reads(tool) ? Number(requiredOf(tool.inputSchema ?? {}).length > 0) : creates(tool.name) ? 2 : 3;
    const knownAt = new Map<Search, number>();
    for (let round = 0; round < 5; round++) {
      const due = searches.filter((it) =>
        round < 4 ? roundOf(it) === round : !it.reached && knownAt.get(it) !== this.known.size + this.writes.length,
      );
      for (const search of due) knownAt.set(search, this.known.size + this.writes.length);
      await this.lanes.each(due, (search, isAlone, release) => this.search(search, isAlone, release));
      for (const search of due) {
        this.learn(search);
        if (search.reached && this.wantsTest(search.tool))
          this.lanes.beside(() => this.write(search), search.reached.setup.length + Number(search.followedFailures));
      }
    }
    await this.lanes.finish();
    covering.onProgress('Done', searches.length, searches.length);
    return this.hidden([...new Set(covering.server.tools.map(({ name }) => name))].map((name) => this.reportOn(name)));
  }

  private callOf(tool: string, input?: IntendedCall['input']): IntendedCall {
    return { server: this.covering.server, tool, input };
  }

  private reads({ name }: Tool): boolean {
    return onlyReads(this.covering.policy, this.callOf(name));
  }

  private wantsTest({ name }: Tool): boolean {
    return Boolean(this.covering.save) && !this.covering.tests.has(name);
  }

  private tell(doing: string): void {
    const done = this.searches.filter((it) => it.reached && (this.outcomes.has(it) || !this.wantsTest(it.tool)));
    this.covering.onProgress(doing, done.length, this.searches.length);
  }

  /** An entry for one input gives that input. */
  private policySeeds(): Scenario[] {
    const { policy, server } = this.covering;
    return policy.readOnly.flatMap(({ rule: { server: name, tool: toolName, input } }) => {
      const call = { toolName, status: 'completed', startedAt: 0, durationMs: 0 } as const;
      const text = stringifyJson(input);
      return name === server.name && input && !/<\w+>/.test(text)
        ? { setup: [], step: { call, body: { input: text } } }
        : [];
    });
  }

  private async search(search: Search, isAlone: boolean, release: () => void): Promise<boolean> {
    const { server, policy, fixture } = this.covering;
    const { known, writes } = this;
    const { name } = search.tool;
    this.tell(`Trying ${name}`);
    const leads = {
      supplies: { known, fixture, hasRunFolder: server.canBeScratch === true },
      seeds: this.seeds.filter(({ step }) => step.call.toolName === name),
      writes,
      maySend: (input: IntendedCall['input']) => maySend(policy, 'automatic', this.callOf(name, input)),
    };
    try {
      await search.run(leads, this.wantsTest(search.tool), release);
      return true;
    } catch (error) {
      if (!(error instanceof KeptOut)) throw error;
      if (isAlone) search.obstacle = oneLine(messageOf(error), 300);
      return false;
    }
  }

  private learn({ tool, reached }: Search): void {
    if (!reached || removes(tool.name)) return;
    const writes = !this.permissions.onlyReads(reached.step);
    this.known.learn(reached.step, reached.setup, writes);
    if (writes) this.writes.push(reached);
  }

  private async write(search: Search): Promise<boolean> {
    const { server, connect, policy, projectUri, secrets: host, signal, save } = this.covering;
    const found = search.reached as Scenario;
    const { approve, ...permissions } = this.permissions;
    this.tell(`Proving a test of ${search.tool.name}`);
    const run: Repeater['run'] = (steps) => {
      const connections = connect({});
      return new Replay(server.name, connections.host, { signal, approve }).run(steps).finally(connections.close);
    };
    await pauseAfter(found.step.call.startedAt, signal);
    const attempt = async (
      { setup, step }: Scenario,
      controlRuns?: number,
    ): Promise<Proof & { test: Test; notes: string[] }> => {
      const evidence = { setup, mayNeedSetup: setup.length > 0, isTrimmed: true, run: step.run };
      const workshop = {
        repeater: { ...permissions, run },
        tools: server.tools,
        projectUri,
        secrets: host,
        signal,
        controlRuns,
      };
      const made = await makeTest([{ record: recordOfStep(step, server.name), step, evidence }], workshop);
      const { test } = await withoutSecrets(asItStands(made), { secrets: made.secrets, tools: server.tools, host });
      return {
        test,
        notes: made.notes,
        ...(await proveTest({ id: '', name: '', test }, undefined, { connect, policy, signal })),
      };
    };
    // Most answers have no noise to measure, and their proof shows that. An order or a float can agree by chance.
    let [scenario, proof] = [found, await attempt(found, Number(mayAgreeByChance(found.step)))];
    if (!proof.proven && search.followedFailures) {
      const answers = await run([...found.setup, found.step]).catch(() => void signal.throwIfAborted());
      const step = answers?.pop();
      if (answers && step && !judged(step).error) scenario = { setup: answers, step };
      if (scenario !== found && !mayAgreeByChance(scenario.step)) proof = await attempt(scenario, 0);
    }
    if (!proof.proven) proof = await attempt(scenario);
    const { proven, reason, test, notes } = proof;
    this.outcomes.set(
      search,
      proven
        ? { written: await save?.(`${server.name} ${search.tool.name}`, test), notes: notes.length ? notes : undefined }
        : { reason: `Its test was not saved. ${reason}` },
    );
    return proven;
  }

  private reportOn(tool: string): ToolCover {
    const search = this.searches.find((it) => it.tool.name === tool);
    const { written, notes, reason } = (search && this.outcomes.get(search)) ?? {};
    const tests = (this.covering.tests.get(tool) ?? 0) + Number(written !== undefined);
    if (!search)
      return { tool, tests, isRefused: true, reason: 'It may write, and its server is not scratch.', findings: [] };
    const { found: findings, untried } = search.faults;
    return {
      tool,
      tests,
      written,
      notes,
      reason: search.reached ? reason : search.obstacle,
      untried: untried || undefined,
      findings,
    };
  }

  private async hidden(report: ToolCover[]): Promise<ToolCover[]> {
    const secrets = new SecretSet(
      await outputSecrets(
        report.map(({ reason, notes, findings }) => [reason, notes, findings.map(({ message }) => message)]),
        this.covering.secrets,
      ),
    );
    return report.map(({ reason, notes, findings, ...rest }) => ({
      ...rest,
      ...secrets.hide({ reason, notes, findings }),
    }));
  }
}

/** Drafts inputs for each tool that may be called unasked, reports its faults, and can save a proven test of it. */
export const coverServer = (covering: Covering): Promise<ToolCover[]> => new Cover(covering).run();
