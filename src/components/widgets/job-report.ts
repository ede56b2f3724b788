import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Finding, Job } from '../../inspector/jobs/job.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { emit } from '../base/private-events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { confirmation } from './confirmation.js';
import './policy/policy-offer.js';
import { icon } from './icons.js';

const changes = new Chunk('comparison', () => import('./changes/changes.js'));

function findingView(finding: Finding, act: ((finding: Finding) => void) | undefined): TemplateResult {
  const { text, record, action, waiting = [] } = finding;
  const button =
    action && act && html`<button aria-description=${text} @click=${() => act(finding)}>${action.label}</button>`;
  if (!record)
    return html`<li>
      <div class="said"><span class="grow">${text}</span>${button}</div>
      ${waiting.map((call) => html`<mcpi-policy-offer .call=${call}></mcpi-policy-offer>`)}
    </li>`;
  return html`<li>
    <details>
      <summary>${text}</summary>
      ${changes.render(() => html`<mcpi-changes .record=${record}></mcpi-changes>`)}
    </details>
  </li>`;
}

/** A job's question, progress and findings. Private. It emits `mcpi-close`. */
@customElement('mcpi-job-report')
export class JobReport extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
      ul {
        max-height: 40vh;
        overflow: auto;
      }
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
      .said,
      .banner {
        display: flex;
        align-items: center;
        gap: 2px 8px;
      }
      .banner {
        padding-block: 2px;
      }
    `,
  ];

  @property({ attribute: false }) job!: Job;
  /** For a view that shows each record's changes itself. */
  @property({ attribute: false }) omitsChanges = false;
  /** The findings of a save are folded, since nobody asked for them. */
  @state() private isOpen = false;

  protected override render(): TemplateResult {
    const { job } = this;
    const { isRunning, question: asked } = job;
    const warning = `${asked?.tools.join(', ')} may delete or overwrite things: the server does not say otherwise.`;
    const isOfOtherServers = job.kind === 'rerun' && this.scope && job.scope !== this.scope;
    const findings = isOfOtherServers ? [] : job.findings.filter(({ record }) => !record || !this.omitsChanges);
    const isFolded = job.isOfSave && !this.isOpen;
    const fold = html`<button class="quiet" aria-expanded=${this.isOpen} @click=${() => (this.isOpen = !this.isOpen)}>
      ${icon('chevron')} Details
    </button>`;
    const act =
      isRunning || !this.may('rerun')
        ? undefined
        : (finding: Finding): void => this.attempt(() => this.use(jobsOf).act(finding));
    // One button cancels and then closes, so the focus has a place to stay.
    return html`${asked ? confirmation(warning, 'Run anyway', (confirmed) => this.answer(confirmed)) : nothing}
      <div class="banner" ?hidden=${Boolean(asked)}>
        <span class="grow" role="status">${job.status}</span>
        <progress aria-label="Progress" max=${job.total} value=${job.done} ?hidden=${!isRunning}></progress>
        ${job.isOfSave && findings.length ? fold : nothing}<button
          id="end"
          @click=${() => (isRunning ? job.cancel() : this.close())}
        >
          ${isRunning ? 'Cancel' : 'Close'}
        </button>
      </div>
      ${this.renderProblem()}
      <ul ?hidden=${isFolded}>
        ${keyed(
          job,
          findings.map((finding) => findingView(finding, act)),
        )}
      </ul>`;
  }

  private close(): void {
    this.use(jobsOf).close();
    emit(this, 'mcpi-close');
  }

  private answer(confirmed: boolean): void {
    if (confirmed) this.job.question?.allow();
    else this.job.cancel();
    // By then the job has moved on, and the button is shown again.
    setTimeout(() => this.renderRoot.querySelector<HTMLElement>('#end')?.focus());
  }
}
