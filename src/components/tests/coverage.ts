import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { CoverJob } from '../../inspector/jobs/cover-job.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import type { SavedTests } from '../../inspector/jobs/saved-tests.js';
import type { Server } from '../../inspector/servers/server.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { testCounts } from '../../model/cover/coverage.js';
import { plural } from '../../util/format.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Tooltips } from '../widgets/tooltips.js';

/** Which tools of each server have a test, and the button that drafts the rest. Private. */
@customElement('mcpi-coverage')
export class Coverage extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
        display: block;
        font-size: var(--_small);
      }
      .server {
        display: flex;
        align-items: baseline;
        gap: 8px;
        padding: 3px 8px;
        border-bottom: var(--_line);
      }
      details {
        flex: 1;
        min-width: 0;
        overflow-wrap: anywhere;
      }
      summary {
        cursor: pointer;
      }
    `,
  ];

  @property({ attribute: false }) tests!: SavedTests;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): TemplateResult {
    return html`${this.renderProblem()}${this.use(serversOf)
      .within(this.scope)
      .map((server) => this.renderServer(server))}`;
  }

  private renderServer(server: Server): TemplateResult {
    const { name, shownTools } = server;
    const counts = testCounts(
      this.tests.all,
      server,
      this.use(serversOf).all.map((it) => it.name),
    );
    const untested = shownTools.map((tool) => tool.name).filter((tool) => !counts.has(tool));
    const jobs = this.use(jobsOf);
    return html`<div class="server">
      <details>
        <summary>
          <b>${name}</b>
          ${shownTools.length ? `${shownTools.length - untested.length} of ${plural(shownTools.length, 'tool')} with a test` : html`<span class="muted">No tools are listed yet</span>`}
        </summary>
        ${untested.length ? html`No test: <code>${untested.join(', ')}</code>` : 'No listed tool lacks a test.'}
      </details>
      ${
        this.may('test')
          ? html`<button
              aria-label="Cover ${name}"
              aria-disabled=${Boolean(jobs.current?.isRunning)}
              data-tip="Tries drafted inputs on the tools that may be called unasked, and saves a proven test for each that has none"
              @click=${() => this.attempt(() => jobs.start(CoverJob, this.tests, server))}
            >
              Cover
            </button>`
          : nothing
      }
    </div>`;
  }
}
