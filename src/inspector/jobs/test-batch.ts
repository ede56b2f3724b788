import { type IntendedCall, maySend } from '../../model/policy/permission.js';
import { TestSession } from '../../model/saved-tests/session.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { FEW, Job } from './job.js';
import { callsOfTest, connectOf } from './page-tests.js';
import type { SavedTests } from './saved-tests.js';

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
    // It decides which servers may stand in.
    const policy = await policyOf(this.core).read();
    await this.tests.refresh();
    // A test that cannot be planned calls nothing, and its own run says why.
    const foreseen = await Promise.allSettled(this.ids.map((id) => this.foresee(id)));
    await this.approve(foreseen.flatMap((calls) => (calls.status === 'fulfilled' ? calls.value : [])));
    const session = new TestSession(connectOf(this.core, this.tests, this.signal), policy);
    await this.each(this.ids, String, 'No result', (id) => this.run(id, session)).finally(() =>
      Promise.all([session.close(), this.tests.refresh(...this.ids.slice(0, this.done))]),
    );
  }

  protected summary(): string {
    const { passed, failed } = this.counts;
    const rest = this.total - passed - failed;
    return `${passed} passed, ${failed} failed${rest ? `, ${rest} could not run` : ''}.`;
  }

  /** By the lists that the page has now, so that one question covers every test. A server with none may do anything. */
  private async foresee(id: string): Promise<IntendedCall[]> {
    return (await callsOfTest(this.core, this.tests, id)).flatMap(({ server, call }) => {
      const { fetchedAt, items } = server.tools.value;
      return fetchedAt === undefined || items.some(({ name }) => name === call.tool) ? [call] : [];
    });
  }

  private async approve(calls: IntendedCall[]): Promise<void> {
    const policy = await policyOf(this.core).read();
    await this.confirm(calls.filter((call) => !maySend(policy, 'person', call)).map(({ tool }) => tool));
  }

  private async run(id: string, session: TestSession): Promise<void> {
    const { signal, status, tests } = this;
    const run = await session.run(await tests.library.get(id), {
      signal,
      // An edited server may have dropped a hint since the question.
      approve: (calls) => this.approve(calls),
      onStep: (_result, done, total) => void (this.status = `${status}, ${done} of ${total} steps done`),
    });
    await tests.library.addRun(id, run);
    if (this.total <= FEW) await tests.refresh(id);
    this.counts[run.status]++;
    if (run.note) this.found({ text: `${id}: ${run.note}` });
    if (run.message) this.found({ text: `${id}: ${run.message}` });
  }
}
