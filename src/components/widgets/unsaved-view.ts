import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { reviewingOf, type UnsavedReview } from '../../inspector/reviews/reviewing.js';
import type { HostReview } from '../../model/types.js';
import { oneLine, plural } from '../../util/format.js';
import { Signal } from '../../util/signals.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner } from './notices.js';

/** Several tags on a page may each have a summary. The first that is visible speaks for all. */
const summaries = new Signal<UnsavedReviews[]>([]);

function describe({ rating, comment }: HostReview): string {
  const rated = { good: 'Good', bad: 'Bad', none: 'Not rated' }[rating ?? 'none'];
  return comment ? `${rated}, “${oneLine(comment, 500)}”` : rated;
}

/** What a source's backend has not saved: one record's review, or without `recordId`, a summary of all. Private. */
@customElement('mcpi-unsaved-reviews')
export class UnsavedReviews extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
      .list {
        max-height: 40vh;
        overflow: auto;
      }
      .saving {
        padding: 0 8px 4px;
        font-size: var(--_small);
      }
    `,
  ];

  @property({ attribute: false }) recordId?: string;
  @state() private isOpen = false;

  override connectedCallback(): void {
    super.connectedCallback();
    if (!this.recordId) summaries.value = [...summaries.peek(), this];
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (!this.recordId) summaries.value = summaries.peek().filter((other) => other !== this);
  }

  protected override render(): unknown {
    const unsaved = this.use(reviewingOf).outbox?.unsaved;
    if (!this.recordId) return this.renderSummary([...(unsaved?.values() ?? [])].filter(({ reason }) => reason));
    const review = unsaved?.get(this.recordId);
    if (!review) return nothing;
    return review.reason ? this.renderFault(review, 'Not saved.') : html`<p class="saving muted loading">Saving…</p>`;
  }

  private renderSummary(failed: UnsavedReview[]): unknown {
    if (!failed.length) return nothing;
    const first = summaries.value.find((one) => one.inspector === this.inspector && one.checkVisibility());
    if (first && first !== this) return nothing;
    const { outbox } = this.use(reviewingOf);
    // One that lost to a teammate's needs a decision of its own.
    const plain = failed.filter(({ theirs }) => !theirs);
    const retry = (): void => plain.forEach(({ id }) => outbox?.retry(id));
    const text = html`${plural(failed.length, 'review')} ${failed.length === 1 ? 'is' : 'are'} not saved.
      ${plain.length ? html`<button @click=${retry}>Retry all</button>` : nothing}
      <button aria-expanded=${this.isOpen} @click=${() => (this.isOpen = !this.isOpen)}>Details</button>`;
    const listed = this.isOpen ? failed : [];
    return html`${banner('error', text)}
      <div class="list">${listed.map((one) => this.renderFault(one, `Call ${one.id}: ${describe(one)}.`))}</div>`;
  }

  private renderFault({ id, reason, theirs }: UnsavedReview, lead: string): TemplateResult {
    const { outbox } = this.use(reviewingOf);
    return banner(
      'error',
      html`<b>${lead}</b> ${reason} ${theirs ? `It now says: ${describe(theirs)}` : nothing}
        <button @click=${() => outbox?.retry(id)}>${theirs ? 'Save mine' : 'Retry'}</button>
        <button @click=${() => outbox?.discard(id)}>${theirs ? 'Keep theirs' : 'Discard'}</button>`,
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-unsaved-reviews': UnsavedReviews;
  }
}
