import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { flaggedRecordsOf } from '../../inspector/reviews/flagged-records.js';
import { OneCall } from '../../inspector/history/one-call.js';
import { reviewingOf } from '../../inspector/reviews/reviewing.js';
import { syncOf } from '../../inspector/sync/sync.js';
import { recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { recordText } from '../../model/records/record-text.js';
import { buildRecord } from '../../model/records/record.js';
import type { CallWithBody, Rating, Review } from '../../model/types.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { copyText } from '../base/files.js';
import { InspectorElement } from '../base/inspector-element.js';
import { CommentDraft } from '../history/record/comment-draft.js';
import {
  commentBox,
  ratingButton,
  saveTestButton,
  testSaver,
  UNRATED_COMMENT,
} from '../history/record/review-controls.js';
import { undoBanners } from '../history/undo-banners.js';
import { icon } from '../widgets/icons.js';
import { Tooltips } from '../widgets/tooltips.js';
import '../widgets/policy/record-offer.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';

const COPIED_MS = 1500;

/** Good, Bad, the comment and Copy, for the call in the Result pane. Private. */
@customElement('mcpi-result-review')
export class ResultReview extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
      .bar {
        align-items: start;
        border-top: var(--_line);
        border-bottom: 0;
      }
      textarea {
        flex: 1 1 140px;
        min-width: 0;
        max-height: 120px;
        resize: none;
        field-sizing: content;
      }
      textarea:placeholder-shown {
        height: calc(var(--_row) - 4px);
        overflow: hidden;
        white-space: nowrap;
      }
      .note {
        flex-basis: 100%;
      }
      mcpi-save-test {
        max-height: 40vh;
        overflow: auto;
      }
    `,
  ];

  @property({ attribute: false }) result!: CallWithBody;
  @state() private isCopied = false;
  /** A new object for each press of Save as test. */
  @state() private saves?: object;
  private draft!: CommentDraft;

  constructor() {
    super();
    new Tooltips(this);
  }

  private get recordId(): string {
    return recordIdOf(this.result.call);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { recordId } = this;
    const before = changed.get('result');
    if (this.draft && !(before && recordIdOf(before.call) !== recordId)) return;
    this.saves = undefined;
    this.draft = new CommentDraft((text, seen) => this.use(reviewingOf).comment(recordId, text, seen));
  }

  protected override render(): unknown {
    const [mayRate, mayCopy] = [this.may('rate'), this.may('copy')];
    if (!mayRate && !mayCopy) return nothing;
    const record = this.query(OneCall, this.recordId);
    const review = record.summary?.review;
    const comment = this.draft.textFor(review);
    const obstacle = this.obstacleTo(record);
    const copy = html`<button @click=${() => this.copy(comment)}>
      ${icon(this.isCopied ? 'check' : 'copy')} Copy
    </button>`;
    return html`${this.renderProblem()}
      ${undoBanners(this.use(reviewingOf).undoable, this.renderRoot, ({ undo }) => this.attempt(undo))}
      <div class="bar" role="group" aria-label="Review">
        ${mayRate && !obstacle ? this.renderControls(review, comment) : html`<p class="muted grow">${mayRate ? obstacle : nothing}</p>`}
        ${this.may('test') && !obstacle ? saveTestButton(() => (this.saves = {})) : nothing} ${mayCopy ? copy : nothing}
        ${mayRate && comment && !review?.rating ? html`<p class="note muted">${UNRATED_COMMENT}</p>` : nothing}
        <span class="unseen" role="status">${this.isCopied ? 'Copied' : ''}</span>
      </div>
      ${unsavedReviews(this.hasSource, this.recordId)}
      ${this.saves && record.summary ? testSaver(this.saves, record.summary, () => this.closeSaver()) : nothing}
      ${record.summary && review?.rating === 'bad' && this.use(syncOf).files ? html`<mcpi-record-offer .record=${record.summary}></mcpi-record-offer>` : nothing}`;
  }

  /** A rating is about a record's latest answer, so it is offered only beside that. */
  private obstacleTo(record: OneCall): string | undefined {
    const { call } = this.result;
    const { summary, error } = record;
    if (error) return `Cannot read this call's review. ${error}`;
    if (!summary) return record.isLoaded ? 'This call is not in the history, so it cannot be rated.' : undefined;
    if (call.rerunOf && call.status === 'cancelled') return 'A cancelled rerun is not rated. Its record is as it was.';
    const { latest } = summary;
    const isOvertaken = hasEnded(latest) && latest.startedAt > call.startedAt;
    return isOvertaken ? 'This record has a newer answer. Rate it in the history.' : undefined;
  }

  private renderControls(review: Review | undefined, comment: string): TemplateResult {
    const { recordId, draft } = this;
    const hasChanged = Boolean(this.result.call.rerunOf) && this.use(flaggedRecordsOf).hasChanged(recordId);
    const rated = { rating: review?.rating, hasChanged };
    const press = (rating: Rating): void =>
      this.attempt(() => this.use(reviewingOf).toggle(recordId, rating, review?.rating, this.renderRoot));
    const focus = (): void => this.renderRoot.querySelector('textarea')?.focus();
    return html`${ratingButton('good', rated, press, focus)}${ratingButton('bad', rated, press, focus)}
    ${commentBox(comment, (text) => this.attempt(() => draft.type(text)))}`;
  }

  private closeSaver(): void {
    this.saves = undefined;
    this.renderRoot.querySelector<HTMLElement>('.save-test')?.focus();
  }

  private copy(comment: string): void {
    const { result } = this;
    this.attempt(async () => {
      await copyText(recordText(buildRecord(result, result, undefined, 0), comment));
      this.isCopied = true;
      setTimeout(() => (this.isCopied = false), COPIED_MS);
    });
  }
}
