import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { Finding, Job } from '../../inspector/jobs/job.js';
import type { Subscribable } from '../../util/emitter.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { tell } from '../base/events.js';
import { question } from '../widgets/notices.js';
import { WatchingElement } from '../base/watching-element.js';
import { diffStyles, diffView } from './diff-view.js';

// The history loads the job and its report in one request.
export { FlaggedRerun } from '../../inspector/jobs/flagged-rerun.js';

function findingView({ text, diff }: Finding): TemplateResult {
  if (!diff) return html`<li>${text}</li>`;
  return html`<li>
    <details>
      <summary>${text}</summary>
      ${diffView(diff, 'before', 'now')}
    </details>
  </li>`;
}

/** A job's question, progress and findings. Private. It tells its parent `closed`. */
export class JobReport extends WatchingElement {
  static override styles = [
    baseStyles,
    diffStyles,
    css`
      li {
        display: block;
        padding: 3px 8px;
        border-bottom: var(--_line);
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      summary {
        cursor: pointer;
      }
    `,
  ];

  @property({ attribute: false }) job!: Job;

  protected override sources(): Subscribable[] {
    return [this.job];
  }

  protected override render(): TemplateResult {
    const { job } = this;
    const { isRunning, question: asked } = job;
    const warning = `${asked?.tools.join(', ')} may delete or overwrite things: the server does not say otherwise.`;
    // One button cancels and then closes, so the focus has a place to stay.
    return html`${asked ? question(warning, 'Run anyway', (confirmed) => this.answer(confirmed)) : nothing}
      <div class="banner" ?hidden=${Boolean(asked)}>
        <span class="grow" role="status">${job.status}</span>
        <progress aria-label="Progress" max=${job.total} value=${job.done} ?hidden=${!isRunning}></progress>
        <button id="end" @click=${() => (isRunning ? job.cancel() : tell(this, 'closed'))}>
          ${isRunning ? 'Cancel' : 'Close'}
        </button>
      </div>
      <ul>
        ${job.findings.map(findingView)}
      </ul>`;
  }

  private answer(confirmed: boolean): void {
    if (confirmed) this.job.question?.allow();
    else this.job.cancel();
    // By then the job has moved on, and the button is shown again.
    setTimeout(() => this.renderRoot.querySelector<HTMLElement>('#end')?.focus());
  }
}

define('mcpi-job-report', JobReport);
