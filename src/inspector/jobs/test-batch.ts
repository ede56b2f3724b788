import { type IntendedCall, maySend } from '../../model/policy/permission.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { Job } from './job.js';
import { callsOfTest, runSavedTest } from './run-saved-test.js';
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
    await policyOf(this.core).read();
    // A test that cannot be planned calls nothing, and its own run says why.
    const foreseen = await Promise.allSettled(this.ids.map((id) => this.foresee(id)));
    await this.approve(foreseen.flatMap((calls) => (calls.status === 'fulfilled' ? calls.value : [])));
    await this.each(this.ids, String, 'No result', (id) => this.run(id));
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

  private async run(id: string): Promise<void> {
    const { signal, status } = this;
    const run = await runSavedTest(this.core, this.tests, id, {
      signal,
      // An edited server may have dropped a hint since the question.
      approve: (calls) => this.approve(calls),
      onStep: (_result, done, total) => void (this.status = `${status}, ${done} of ${total} steps done`),
    });
    this.counts[run.status]++;
    if (run.note) this.found({ text: `${id}: ${run.note}` });
    if (run.message) this.found({ text: `${id}: ${run.message}` });
  }
}
