import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { flaggedRecordsOf } from '../../../inspector/reviews/flagged-records.js';
import { proposalsOf } from '../../../inspector/reviews/proposals.js';

import { savedTestsOf, type TestSummary } from '../../../inspector/jobs/saved-tests.js';
import { TestMaker } from '../../../inspector/jobs/test-maker.js';
import type { RecordSummary } from '../../../model/types.js';
import { formatTime } from '../../../util/format.js';
import { derived } from '../../../util/signals.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { proofText } from '../../tests/proof-view.js';
import './proposal.js';
import '../../widgets/policy/record-offer.js';

/** What the project holds about a record: an agent's proposal, the tests that name it, and who may rerun it. Private. */
@customElement('mcpi-record-links')
export class RecordLinks extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      li {
        display: block;
        padding: 3px 8px;
        border-top: var(--_line);
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      .dot {
        margin-inline-end: 3px;
      }
    `,
  ];

  @property({ attribute: false }) record!: RecordSummary;
  /** The id of the test that is being tried. */
  @state() private proving?: string;

  protected override firstUpdated(): void {
    void this.use(proposalsOf).refresh();
    void this.use(savedTestsOf).linked?.refresh();
  }

  protected override render(): TemplateResult {
    const proposal = this.use(proposalsOf).on(this.record);
    const saved = this.use(savedTestsOf).linked?.listing?.tests ?? [];
    const tests = saved.filter(({ id, record }) => record === this.record.id || id === proposal?.testId);
    const isOpen =
      this.record.review?.rating === 'bad' ||
      derived(() => this.use(flaggedRecordsOf).regressed.some(({ id }) => id === this.record.id));
    return html`${this.renderProblem()}
    ${proposal && !this.record.proposal ? html`<mcpi-proposal .record=${this.record}></mcpi-proposal>` : nothing}
    ${
      tests.length
        ? html`<ul aria-label="Tests of this record">
            ${tests.map((test) => this.renderTest(test))}
          </ul>`
        : nothing
    }
    ${isOpen ? html`<mcpi-record-offer .record=${this.record}></mcpi-record-offer>` : nothing}`;
  }

  private renderTest({ id, name, lastRun, proof }: TestSummary): TemplateResult {
    const { record } = this;
    const isFlag = record.review?.rating === 'bad';
    const tried = proof && (!isFlag || proof.record === record.id) ? proof : undefined;
    const time = lastRun && formatTime(Date.parse(lastRun.timestamp), this.timeZone);
    // Green would say that the bug is fixed.
    const isGreen = (lastRun ? !lastRun.stale : tried?.proven) && (tried?.proven || !isFlag);
    const dot = lastRun && lastRun.status !== 'passed' ? 'failed' : isGreen ? 'ok' : '';
    const ran = lastRun
      ? `${lastRun.status} at ${time}${lastRun.stale ? ', and edited since' : ''}.`
      : proof
        ? ''
        : 'not run yet.';
    const untried = isFlag ? 'It was not tried on the flagged answer, so it proves nothing about this flag.' : '';
    // That it once passed is no news beside a failure.
    const shown = !tried ? untried : tried.proven && dot === 'failed' ? '' : proofText(tried);
    const prove = (): void =>
      this.attempt(async () => {
        this.proving = id;
        await this.query(TestMaker)
          .prove(id, record.id)
          .finally(() => (this.proving = undefined));
      });
    return html`<li>
      <span class="dot ${dot}"></span>
      <span class="muted">Test</span> ${name}

      <span class="muted">${ran} ${this.proving === id ? 'Proving it…' : shown}</span>
      ${!tried?.proven && this.may('test') ? html`<button ?disabled=${this.proving !== undefined} @click=${prove}>Prove</button>` : nothing}
    </li>`;
  }
}
