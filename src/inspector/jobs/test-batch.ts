import { mayBeDestructive } from '../../model/definitions/hints.js';
import { callsIn, planTest } from '../../model/saved-tests/plan.js';
import { runTest, type TestHost } from '../../model/saved-tests/runner.js';
import type { Test } from '../../model/saved-tests/types.js';
import type { Tool } from '../../model/types.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';
import { runInWorker } from '../worker/run-in-worker.js';
import type { SavedTests } from './saved-tests.js';
import { TestServers } from './test-servers.js';

/** Runs saved tests one after another on the page's servers, and stores each run. */
export class TestBatch extends Job {
  readonly kind = 'tests';
  private readonly counts = { passed: 0, failed: 0, error: 0 };

  constructor(
    core: Core,
    private readonly tests: SavedTests,
    private readonly ids: string[],
  ) {
    super(core);
    this.total = ids.length;
  }

  protected async work(): Promise<void> {
    // A test that cannot be planned calls nothing, and its own run says why.
    const foreseen = await Promise.allSettled(this.ids.map((id) => this.riskyTools(id)));
    await this.confirm(foreseen.flatMap((tools) => (tools.status === 'fulfilled' ? tools.value : [])));
    await this.each(this.ids, String, 'No result', (id) => this.run(id));
  }

  protected summary(): string {
    const { passed, failed } = this.counts;
    const rest = this.total - passed - failed;
    return `${passed} passed, ${failed} failed${rest ? `, ${rest} could not run` : ''}.`;
  }

  private readonly loadTest = async (id: string): Promise<Test> => (await this.tests.library.get(id)).test;

  /** By the lists that the page has now, so that one question covers every test. A server with none may do anything. */
  private async riskyTools(id: string): Promise<string[]> {
    const calls = callsIn(await planTest({ id, test: await this.loadTest(id) }, this.loadTest));
    return calls.flatMap(({ step, frame }) => {
      const list = serversOf(this.core).forCall({ server: frame.server ?? '', toolName: step.tool })?.tools.value;
      const isRisky = (tool: Tool): boolean => tool.name === step.tool && mayBeDestructive(tool.annotations);
      return list && (list.fetchedAt === undefined || list.items.some(isRisky)) ? [step.tool] : [];
    });
  }

  private async run(id: string): Promise<void> {
    const { signal, status, loadTest } = this;
    const test = await loadTest(id);
    const servers = new TestServers(serversOf(this.core), Boolean(test.roots), signal);
    const host: TestHost = {
      openServer: (...server) => this.untilCancelled(servers.open(...server)),
      loadTest,
      stoppable: runInWorker,
      projectUri: this.tests.library.projectUri,
    };
    try {
      const run = await runTest({ id, test }, host, {
        signal,
        // An edited server may have dropped a hint since the question.
        approve: (tools) => this.confirm(tools.filter((t) => mayBeDestructive(t.annotations)).map(({ name }) => name)),
        onStep: (_result, done, total) => void (this.status = `${status}, ${done} of ${total} steps done`),
      });
      await this.tests.library.addRun(id, run);
      this.counts[run.status]++;
      if (run.note) this.found({ text: `${id}: ${run.note}` });
      if (run.message) this.found({ text: `${id}: ${run.message}` });
    } finally {
      await servers.close();
    }
    await this.tests.refresh();
  }
}
