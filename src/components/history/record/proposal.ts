import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { flaggedRecordsOf } from '../../../inspector/reviews/flagged-records.js';
import { proposalsOf } from '../../../inspector/reviews/proposals.js';
import { baselineIdOf } from '../../../model/records/judged.js';
import type { RecordSummary } from '../../../model/types.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { icon } from '../../widgets/icons.js';

/** What an agent says that it has fixed, and Accept. Private. */
@customElement('mcpi-proposal')
export class ProposalView extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .banner {
        border-top: var(--_line);
        border-bottom: 0;
      }
      .note {
        max-height: 160px;
        overflow: auto;
        white-space: pre-wrap;
      }
    `,
  ];

  @property({ attribute: false }) record!: RecordSummary;

  protected override render(): unknown {
    const { record } = this;
    const proposal = this.use(proposalsOf).on(record);
    if (!proposal) return nothing;
    const warning = this.warningOn(record);
    const accept = (): void => this.attempt(() => this.use(proposalsOf).accept(record));
    return html`${this.renderProblem()}
      <div class="banner" role="group" aria-label="Proposal">
        <div class="grow">
          <p class="note" tabindex="0"><b>The agent proposes:</b> ${proposal.note}</p>
          ${record.proposal?.testId ? html`<p class="muted">It names the test ${record.proposal.testId}.</p>` : nothing}
          ${warning ? html`<p>${icon('warning')} ${warning}</p>` : nothing}
        </div>
        ${this.may('rate') ? html`<button class="primary" data-moves-row @click=${accept}>${icon('check')} Accept</button>` : nothing}
      </div>`;
  }

  /** Why Accept may archive a wrong answer as good. */
  private warningOn(record: RecordSummary): string | undefined {
    const isRerun = record.latest.id !== baselineIdOf(record);
    if (!isRerun && record.proposal)
      return 'The fix was not tried on this page. Accept closes the flag by rating the call Good.';
    const change = isRerun ? this.use(flaggedRecordsOf).changeOf(record) : 'same';
    if (record.review?.rating === 'bad' && (change === 'same' || change === 'volatile')) {
      return 'The latest output is still the flagged one. Rerun first, or Accept archives it as good.';
    }
    if (record.latest.status === 'failed') return 'The latest answer is an error. Accept archives that as good.';
    return change === 'unknown'
      ? 'Nothing shows that the answer has really changed. Look at it before you accept.'
      : undefined;
  }
}
