import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { CoverJob } from '../../inspector/jobs/cover-job.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import type { SavedTests } from '../../inspector/jobs/saved-tests.js';
import type { Server } from '../../inspector/servers/server.js';
import { serversOf } from '../../inspector/servers/servers.js';

import { plural } from '../../util/format.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Tooltips } from '../widgets/tooltips.js';

/** Which of a server's tools have a test, and the button that drafts the rest. Private. */
@customElement('mcpi-coverage')
export class Coverage extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex: 0 1 auto;
        align-items: start;
        gap: 8px;
        margin-inline-start: auto;
        background: none;
      }
      details {
        min-width: 0;
        max-width: 70ch;
        padding: 3px 0 3px 8px;
        color: var(--_muted);
        font-size: var(--_small);
        text-align: end;
        overflow-wrap: anywhere;
      }
      summary {
        cursor: pointer;
      }
    `,
  ];

  @property({ attribute: false }) tests!: SavedTests;
  @property({ attribute: false }) server!: Server;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): TemplateResult {
    const { server } = this;
    const { name, shownTools } = server;
    const counts = this.tests.countsOf(server, this.use(serversOf).all);
    const untested = shownTools.map((tool) => tool.name).filter((tool) => !counts.has(tool));
    const jobs = this.use(jobsOf);
    return html`${this.renderProblem()}
      <details ?hidden=${!shownTools.length}>
        <summary>${shownTools.length - untested.length} of ${plural(shownTools.length, 'tool')} with a test</summary>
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
      }`;
  }
}
