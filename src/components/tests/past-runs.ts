import { Task } from '@lit/task';
import { html } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { SavedTests, TestSummary } from '../../inspector/jobs/saved-tests.js';
import { messageOf } from '../../util/errors.js';
import { customElement } from '../base/define.js';
import { banner, empty } from '../widgets/notices.js';
import { LightDomElement } from '../base/inspector-element.js';
import { runLine, runView } from './run-view.js';

/** A test's stored runs, and the steps of one: the newest, until the user picks another. Private. */
@customElement('mcpi-past-runs')
export class PastRuns extends LightDomElement {
  @property({ attribute: false }) tests!: SavedTests;
  @property({ attribute: false }) test!: TestSummary;
  @state() private picked?: string;

  private readonly runs = new Task(this, {
    // Not the summary itself: each poll makes a new one.
    args: () => [this.tests, this.test.lastRun?.runId, this.test.lastRun?.stale, this.picked],
    task: async () => {
      const { library } = this.tests;
      const { results, broken } = await library.listRuns(this.test.id);
      const shown = results.find(({ runId }) => runId === this.picked) ?? results[0];
      return { results, broken, run: shown && (await library.getRun(this.test.id, shown.runId)) };
    },
  });

  protected override render(): unknown {
    const { value, error } = this.runs;
    if (error) return banner('error', messageOf(error));
    if (!value) return html`<p class="empty loading">Loading the runs…</p>`;
    const { results, broken, run } = value;
    if (!run) return empty('No run is stored yet. Run it here, or ask your agent to.');
    return html`${broken.map(({ error }) => banner('warning', error))}
      <div class="past">
        <div class="runs" role="group" aria-label="Past runs">
          ${results.map(
            (result) =>
              html`<button aria-current=${result.runId === run.runId} @click=${() => (this.picked = result.runId)}>
                ${runLine(result, this.timeZone)}
              </button>`,
          )}
        </div>
        ${runView(run)}
      </div>`;
  }
}
