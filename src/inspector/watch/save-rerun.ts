import { type IntendedCall, maySend } from '../../model/policy/permission.js';
import type { RecordSummary } from '../../model/types.js';
import { plural } from '../../util/format.js';
import type { Core } from '../core.js';
import { proposalsOf } from '../reviews/proposals.js';
import { FlaggedRerun, labelOf } from '../jobs/flagged-rerun.js';
import { callsOfTest, runSavedTest } from '../jobs/run-saved-test.js';
import { type SavedTests, savedTestsOf } from '../jobs/saved-tests.js';
import { policyOf } from '../policy/project-policy.js';
import { rerunsOf } from '../policy/reruns.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';

function whyNot(calls: IntendedCall[]): string {
  const unlisted = calls.find(({ server, tool }) => !server.tools.some(({ name }) => name === tool));
  if (unlisted) return `The server does not list ${unlisted.tool}.`;
  return `The server does not declare ${[...new Set(calls.map(({ tool }) => tool))].join(' or ')} read-only.`;
}

/** What follows a save: the flags of the restarted servers, and then their tests. It sends only what may go unasked. */
export class SaveRerun extends FlaggedRerun {
  protected override readonly unasked = true;
  private readonly tests = { passed: 0, failed: 0, error: 0 };
  private waiting = 0;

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
    const servers = serversOf(this.core);
    this.status = `${this.cause} Waiting for the server…`;
    const tests = savedTestsOf(this.core).linked;
    const [policy] = await Promise.all([
      policyOf(this.core).read(),
      this.awaitServers(this.restarted),
      tests?.refresh(),
      proposalsOf(this.core).refresh(),
    ]);
    const records = this.flags.filter(({ first }) => this.restarted.some((it) => it === servers.forCall(first)));
    const reruns = rerunsOf(this.core);
    const allowed: RecordSummary[] = [];
    for (const record of records) {
      const call = reruns.callOf(record, policy.readOnly.length ? await reruns.inputOf(record) : undefined);
      if (this.isDown(servers.forCall(record.first)) || maySend(policy, 'automatic', call)) allowed.push(record);
      else this.wait(labelOf(record), `${whyNot([call])} Press Rerun to send it.`);
    }
    await this.rerunAll(allowed);
    if (tests)
      await this.runTests(
        tests,
        records.filter(({ first }) => !this.isDown(servers.forCall(first))),
      );
  }

  protected override summary(): string {
    const { passed, failed, error } = this.tests;
    const tests = `${plural(passed, 'test')} passed, ${failed} failed${error ? `, ${error} could not run` : ''}.`;
    const waiting = `${this.waiting} ${this.waiting === 1 ? 'waits' : 'wait'} for you.`;
    return [this.cause, this.sent && super.summary(), passed + failed + error && tests, this.waiting && waiting]
      .filter(Boolean)
      .join(' ');
  }

  /** The rerun itself refuses what may not go unasked. */
  protected override async approve(): Promise<void> {}

  private wait(label: string, why: string, waiting?: IntendedCall[]): void {
    this.waiting++;
    this.found({ text: `Waits for you: ${label}. ${why}`, waiting });
  }

  private async refusedOf(calls: IntendedCall[]): Promise<IntendedCall[]> {
    const policy = await policyOf(this.core).read();
    return calls.filter((call) => !maySend(policy, 'automatic', call));
  }

  private async runTests(tests: SavedTests, records: RecordSummary[]): Promise<void> {
    const proposals = proposalsOf(this.core);
    if (tests.error) this.found({ text: `Cannot read the saved tests. ${tests.error}` });
    const saved = tests.listing?.tests ?? [];
    const linked = new Set(
      records.flatMap((flag) =>
        saved.filter(({ id, record }) => record === flag.id || id === proposals.on(flag)?.testId),
      ),
    );
    this.total += linked.size;
    await this.each(
      [...linked],
      ({ name }) => `the test "${name}"`,
      'No result',
      ({ id }, label) => this.runTest(tests, id, label),
    );
  }

  private async runTest(tests: SavedTests, id: string, label: string): Promise<void> {
    const refused = await this.refusedOf((await callsOfTest(this.core, tests, id)).map(({ call }) => call));
    if (refused.length) {
      const offered = new Map(refused.map((call) => [call.tool, call]));
      return this.wait(label, `${whyNot(refused)} Run it under Tests.`, [...offered.values()]);
    }
    const { status, message } = await runSavedTest(this.core, tests, id, {
      signal: this.signal,
      // The run has a process of its own, which may list other hints.
      approve: async (calls) => {
        const refused = await this.refusedOf(calls);
        if (refused.length) throw new Error(whyNot(refused));
      },
    });
    this.tests[status]++;
    if (message) this.found({ text: `${status === 'failed' ? 'Failed' : 'Could not run'}: ${label}. ${message}` });
  }
}
