import { Task, TaskStatus } from '@lit/task';
import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { GivenCall, OneCall } from '../../inspector/history/one-call.js';
import { flaggedRecordsOf } from '../../inspector/reviews/flagged-records.js';
import { reviewingOf } from '../../inspector/reviews/reviewing.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { statusLabel } from '../../model/labels.js';
import type { Call, CallWithBody, HostReview, Rating, RecordSummary } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { formatDuration, formatTime, iso } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { emit } from '../base/private-events.js';
import { CommentDraft } from '../history/record/comment-draft.js';
import { commentBox, ratingButton } from '../history/record/review-controls.js';
import { undoBanners } from '../history/undo-banners.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { icon } from '../widgets/icons.js';
import { banner, empty } from '../widgets/notices.js';
import { statusDot } from '../widgets/status-dot.js';
import { Tooltips } from '../widgets/tooltips.js';
import { callStyles } from './call.styles.js';
import '../widgets/result/input.js';
import '../widgets/result/result.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';
import '../history/record/proposal.js';

/** A call and its review, wherever they are kept. */
interface Subject extends HostReview {
  call: Call;
  /** Given with the call, or else loaded when it is opened. */
  result?: CallWithBody;
  mayRate: boolean;
  hasChanged?: boolean;
  press(rating: Rating): unknown;
  type(comment: string): unknown;
}

/** The body of `<mcp-call>`. Private. It emits `mcpi-toggle`. */
@customElement('mcpi-call-view')
export class CallView extends InspectorElement {
  static override styles = [baseStyles, callStyles];

  @property({ attribute: false }) callId?: string;
  @property({ attribute: false }) given?: unknown;
  @property({ attribute: false }) open = false;
  private draft?: CommentDraft;
  private wantsComment = false;

  private readonly loading = new Task(this, {
    args: () => [
      this.stored,
      JSON.stringify(this.wanted.map(({ id, status }) => [id, status])),
      this.stored && this.use(reviewingOf).revision,
    ],
    task: async () => {
      const ids = this.wanted.map(({ id }) => id);
      return ids.length ? this.use(reviewingOf).loadAll(ids) : [];
    },
  });

  constructor() {
    super();
    new Tooltips(this);
  }

  private get stored(): OneCall | undefined {
    return !this.given && this.callId ? this.query(OneCall, String(this.callId)) : undefined;
  }

  /** The stored calls whose bodies show. */
  private get wanted(): Call[] {
    const { row, newer } = (this.open && this.stored) || {};
    return [row?.latest ?? [], newer ?? []].flat();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('callId')) this.draft = undefined;
  }

  protected override render(): TemplateResult {
    const { stored, scope } = this;
    if (this.given) return this.renderGiven();
    if (!stored) return empty('No call is set.');
    const fault = stored.error ? cannotRead('this call', stored.error, () => stored.reload()) : undefined;
    // The comment box stays through an outage.
    if (fault && !stored.row) return fault;
    if (!stored.isLoaded && !stored.row) return html`<p class="empty loading">Loading the call…</p>`;
    const { row } = stored;
    if (!row || (scope && row.latest.server !== scope)) {
      return empty(`There is no call "${this.callId}"${scope ? ` to ${scope}` : ''}. It may have been deleted.`);
    }
    const proposal = row.proposal && html`<mcpi-proposal .record=${stored.summary ?? row}></mcpi-proposal>`;
    return html`${fault} ${this.renderCall(this.subjectOf(row))} ${unsavedReviews(this.hasSource, row.id)} ${proposal}
    ${undoBanners(this.use(reviewingOf).undoable, this.renderRoot, ({ undo }) => this.attempt(undo))}`;
  }

  private renderGiven(): TemplateResult {
    const given = this.query(GivenCall);
    let result: CallWithBody;
    try {
      result = given.read(this.given);
    } catch (error) {
      return banner('error', `Cannot show this call: ${messageOf(error)}.`);
    }
    const change = (part: Partial<HostReview>): void => {
      const { rating, comment } = { ...given.review, ...part };
      given.review = { rating, comment };
      fire(this, 'mcp-review', { id: result.call.id, rating, comment });
    };
    return this.renderCall({
      ...given.review,
      call: result.call,
      result,
      mayRate: this.allows('rate'),
      press: (rating) => change({ rating: rating === given.review.rating ? null : rating }),
      type: (comment) => change({ comment }),
    });
  }

  private subjectOf({ id, latest, review }: RecordSummary): Subject {
    const draft = (this.draft ??= new CommentDraft((text, seen) => this.use(reviewingOf).comment(id, text, seen)));
    return {
      call: latest,
      rating: review?.rating ?? null,
      comment: draft.textFor(review),
      author: review?.author,
      mayRate: this.may('rate'),
      hasChanged: Boolean(latest.rerunOf ?? this.stored?.newer) && this.use(flaggedRecordsOf).hasChanged(id),
      press: (rating) => this.use(reviewingOf).toggle(id, rating, review?.rating, this.renderRoot),
      type: (text) => draft.type(text),
    };
  }

  private renderCall(subject: Subject): TemplateResult {
    const { call } = subject;
    return html`<div class="bar">
        <button class="toggle" aria-expanded=${this.open} @click=${() => emit(this, 'mcpi-toggle')}>
          ${icon('chevron')}${statusDot(call)} <b class="mono clip">${call.toolName}</b>
          ${call.status === 'failed' ? html`<span class="failure" aria-hidden="true">${statusLabel(call)}</span>` : nothing}
          ${this.open ? nothing : html`<span class="preview mono muted clip">${call.inputPreview}</span>`}
        </button>
        ${this.stored?.newer ? html`<b data-tip="Good and Bad are about its latest output">Has a rerun</b>` : nothing}
        <span class="figure muted"
          >${hasEnded(call) && call.durationMs !== null ? formatDuration(call.durationMs) : nothing}</span
        >
        <time class="figure muted" datetime=${iso(call.startedAt)}>${formatTime(call.startedAt, this.timeZone)}</time>
        ${this.renderRating(subject, 'good')}${this.renderRating(subject, 'bad')}
      </div>
      ${this.open ? this.renderBodies(subject) : nothing} ${this.renderProblem()} ${this.renderComment(subject)}`;
  }

  private renderRating(subject: Subject, rating: Rating): unknown {
    if (!subject.mayRate) return subject.rating === rating ? html`<b>Rated ${rating}</b>` : nothing;
    return ratingButton(
      rating,
      subject,
      () => this.attempt(() => subject.press(rating)),
      () => this.focusComment(),
    );
  }

  /** At once, since the next key may come before the rating has brought the box. */
  private focusComment(): void {
    this.wantsComment = true;
    this.requestUpdate();
    this.performUpdate();
    this.renderRoot.querySelector('textarea')?.focus();
    this.wantsComment = false;
  }

  private renderBodies({ call, result: given }: Subject): unknown {
    const { error, value } = this.loading;
    if (error && !given && this.loading.status === TaskStatus.ERROR)
      return cannotRead('this call', messageOf(error), () => this.loading.run());
    const result = given ?? value?.find((loaded) => loaded.call.id === call.id);
    if (!result) return html`<p class="empty loading">Loading the result…</p>`;
    const newer = value?.find((loaded) => loaded.call.id === this.stored?.newer?.id);
    return html`<div class="bodies">
      <mcpi-input .text=${result.body.input} .server=${call.server}></mcpi-input>
      <mcpi-result .result=${result}></mcpi-result>
      ${newer ? html`<mcpi-result class="newer" heading="Latest output" .result=${newer}></mcpi-result>` : nothing}
    </div>`;
  }

  private renderComment(subject: Subject): unknown {
    const { comment, author, mayRate, rating } = subject;
    // Emptying the comment must not take the field from under the cursor.
    const isTyping = this.wantsComment || this.shadowRoot?.activeElement?.localName === 'textarea';
    if (!comment && !(mayRate && (this.open || rating === 'bad' || isTyping))) return nothing;
    return html`<div class="comment">
      ${
        mayRate
          ? commentBox(comment, (text) => this.attempt(() => subject.type(text)))
          : html`<p class="said">${comment}</p>`
      }
      ${author ? html`<p class="muted">Reviewed by ${author}</p>` : nothing}
    </div>`;
  }
}
