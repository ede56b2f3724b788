import { mayBeDestructive } from '../../model/definitions/hints.js';
import { planCalls } from '../../model/saved-tests/plan.js';
import type { TestServer } from '../../model/saved-tests/run-step.js';
import { runTest, type TestHost } from '../../model/saved-tests/runner.js';
import type { Test } from '../../model/saved-tests/types.js';
import type { Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';
import { matchInWorker, testInWorker } from '../calls/match-in-worker.js';
import type { SavedTests } from './saved-tests.js';
import type { Server } from '../servers/server.js';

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
    const calls = await planCalls({ id, test: await this.loadTest(id) }, this.loadTest);
    return calls.flatMap(({ step, frame }) => {
      const list = serversOf(this.core).find(frame.server)?.tools.value;
      const isRisky = (tool: Tool): boolean => tool.name === step.tool && mayBeDestructive(tool.annotations);
      return list && (list.fetchedAt === undefined || list.items.some(isRisky)) ? [step.tool] : [];
    });
  }

  private async run(id: string): Promise<void> {
    const { signal, status, loadTest } = this;
    const fresh = new Map<Server, Connection>();
    const host: TestHost = { openServer: (name) => this.open(name, fresh), loadTest, matcher: matchInWorker };
    try {
      const run = await runTest({ id, test: await loadTest(id) }, host, {
        signal,
        // An edited server may have dropped a hint since the question.
        approve: (tools) => this.confirm(tools.filter((t) => mayBeDestructive(t.annotations)).map(({ name }) => name)),
        onStep: (_result, done, total) => void (this.status = `${status}, ${done} of ${total} steps done`),
      });
      await this.tests.library.addRun(id, run);
      this.counts[run.status]++;
      if (run.message) this.found({ text: `${id}: ${run.message}` });
    } finally {
      await Promise.all([...fresh.values()].map((connection) => connection.close()));
    }
    await this.tests.refresh();
  }

  /** A stdio server gets a process of its own, noted in `fresh`, so that the run tests the code as it is now. */
  private async open(name: string | undefined, fresh: Map<Server, Connection>): Promise<TestServer> {
    const servers = serversOf(this.core);
    // A lone server that never started has not said its name, and may have been repaired since.
    const isNameless =
      servers.all.length === 1 && servers.all.every(({ target, value }) => !target.name && !value.info);
    const server = servers.require(isNameless ? undefined : name);
    if (server.isRestartable && !fresh.has(server)) {
      const { Connection } = await import('../../transport/connection/connection.js');
      fresh.set(server, await Connection.open(server.target, { signal: this.signal, testPatterns: testInWorker }));
    }
    const connection = fresh.get(server) ?? (await this.untilCancelled(server.ready())).connection;
    if (isNameless && name && name !== connection.info.name) throw new Error(`No server is called "${name}".`);
    const { items } = await this.untilCancelled(connection.list<Tool>('tools'));
    return { name: name ?? server.name, tools: items, callTool: (...call) => connection.callTool(...call) };
  }
}
