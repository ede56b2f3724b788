import { isReadOnly } from '../../model/definitions/hints.js';
import type { RecordSummary } from '../../model/types.js';
import { plural } from '../../util/format.js';
import type { Core } from '../core.js';
import { proposalsOf } from '../reviews/proposals.js';
import { FlaggedRerun, labelOf } from '../jobs/flagged-rerun.js';
import { runSavedTest, toolsOfTest } from '../jobs/run-saved-test.js';
import { type SavedTests, savedTestsOf } from '../jobs/saved-tests.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';

/** By the list that the server gave after its restart. A faulty server may list one name twice. */
function mayCallUnasked(server: Server | undefined, toolName: string): boolean {
  const listed = server?.tools.value.items.filter(({ name }) => name === toolName) ?? [];
  return listed.length > 0 && listed.every(({ annotations }) => isReadOnly(annotations));
}

const notReadOnly = (names: string[]): string =>
  `The server does not declare ${[...new Set(names)].join(' or ')} read-only.`;

/** What follows a save: the flags of the restarted servers, and then their tests. It asks nothing, and only reads. */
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
    await Promise.all([this.awaitServers(this.restarted), tests?.refresh(), proposalsOf(this.core).refresh()]);
    const records = this.flags.filter(({ first }) => this.restarted.some((it) => it === servers.forCall(first)));
    const sendable = records.filter((record) => {
      const { first } = record;
      const server = servers.forCall(first);
      if (this.isDown(server) || mayCallUnasked(server, first.toolName)) return true;
      const isListed = server?.tools.value.items.some(({ name }) => name === first.toolName);
      const why = isListed ? notReadOnly([first.toolName]) : 'The server does not list that tool.';
      this.wait(labelOf(record), `${why} Press Rerun to send it.`);
      return false;
    });
    await this.rerunAll(sendable);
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

  /** Whatever a tool declared when it was flagged, it is sent only if it is read-only now. */
  protected override async approve({ first }: RecordSummary, server: Server): Promise<void> {
    if (!mayCallUnasked(server, first.toolName)) throw new Error(notReadOnly([first.toolName]));
  }

  private wait(label: string, why: string): void {
    this.waiting++;
    this.found({ text: `Waits for you: ${label}. ${why}` });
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
    const tools = await toolsOfTest(this.core, tests, id);
    const writing = tools.filter(({ server, toolName }) => !mayCallUnasked(server, toolName));
    if (writing.length)
      return this.wait(label, `${notReadOnly(writing.map(({ toolName }) => toolName))} Run it under Tests.`);
    const { status, message } = await runSavedTest(this.core, tests, id, {
      signal: this.signal,
      untilCancelled: (work) => this.untilCancelled(work),
      // The run has a process of its own, which may list other hints.
      approve(listed) {
        const names = listed.filter(({ annotations }) => !isReadOnly(annotations)).map(({ name }) => name);
        if (names.length) throw new Error(notReadOnly(names));
      },
    });
    this.tests[status]++;
    if (message) this.found({ text: `${status === 'failed' ? 'Failed' : 'Could not run'}: ${label}. ${message}` });
  }
}
