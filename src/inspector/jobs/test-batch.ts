import { mayBeDestructive } from '../../model/definitions/hints.js';
import type { Tool } from '../../model/types.js';
import type { Core } from '../core.js';
import { Job } from './job.js';
import { runSavedTest, toolsOfTest } from './run-saved-test.js';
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

  /** By the lists that the page has now, so that one question covers every test. A server with none may do anything. */
  private async riskyTools(id: string): Promise<string[]> {
    return (await toolsOfTest(this.core, this.tests, id)).flatMap(({ server, toolName }) => {
      const list = server?.tools.value;
      const isRisky = (tool: Tool): boolean => tool.name === toolName && mayBeDestructive(tool.annotations);
      return list && (list.fetchedAt === undefined || list.items.some(isRisky)) ? [toolName] : [];
    });
  }

  private async run(id: string): Promise<void> {
    const { signal, status } = this;
    const run = await runSavedTest(this.core, this.tests, id, {
      signal,
      untilCancelled: (work) => this.untilCancelled(work),
      // An edited server may have dropped a hint since the question.
      approve: (tools) => this.confirm(tools.filter((t) => mayBeDestructive(t.annotations)).map(({ name }) => name)),
      onStep: (_result, done, total) => void (this.status = `${status}, ${done} of ${total} steps done`),
    });
    this.counts[run.status]++;
    if (run.note) this.found({ text: `${id}: ${run.note}` });
    if (run.message) this.found({ text: `${id}: ${run.message}` });
  }
}
