import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { formatDuration, formatTime, iso } from '../../util/format.js';
import { formatTokens, statusLabel } from '../../model/labels.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { RecordSummary } from '../../model/types.js';
import '../annotation-badges/annotation-badges.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { icon, type IconName } from '../widgets/icons.js';
import { statusDot } from '../widgets/status-dot.js';
import { tell } from '../base/private-events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { selectionOf } from '../../inspector/history/selection.js';
import { baselineIdOf } from '../../model/records/review.js';

const detail = new Chunk('record', () => import('./record-detail.js'));
const verdictSign = new Chunk('verdict', () => import('./verdict-sign.js'));

/** Every call has a row of its own in `calls`. In `flagged` the review and the changes show without opening. */
export type RecordList = 'calls' | 'tool' | 'flagged';

const UNSEEN_COMMENT = 'Not rated, so your agent cannot see this comment: ';

function sign(name: IconName, label: string, tone = '', text: unknown = nothing): TemplateResult {
  return html`<span class="sign ${tone}" role="img" aria-label=${label} data-tip=${label}>${icon(name)}${text}</span>`;
}

/** One line of history, and its detail when it is open. Private. It tells its parent `mcpi-toggle`. */
export class RecordRow extends InspectorElement {
  @property({ attribute: false }) record?: RecordSummary;
  /** Set for a flagged row in a tool's history, which can be reordered. */
  @property({ attribute: false }) priority?: number;
  @property({ attribute: false }) open = false;
  @property({ attribute: false }) list: RecordList = 'calls';

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.part.add('row');
    this.role = 'listitem';
  }

  protected override render(): TemplateResult {
    const { record, open, priority, list } = this;
    if (!record) return html`<div class="line"></div>`;
    const { latest: call, review } = record;
    const time = formatTime(call.startedAt);
    const said = list !== 'flagged' && review?.comment && (review.rating ? '' : UNSEEN_COMMENT) + review.comment;
    const hasVerdict = list !== 'calls' && call.id !== baselineIdOf(record);
    if (hasVerdict) void verdictSign.preload();
    const state = { bad: 'flagged', good: 'archived', none: 'not rated' }[review?.rating ?? 'none'];
    return html`<div class="line ${open ? 'open' : ''}" @click=${this.onClick}>
        ${this.renderCheckbox(record, time)} ${priority ? this.renderHandle(priority) : nothing}
        <button
          class="toggle"
          aria-expanded=${open}
          aria-label="${statusLabel(call)} ${call.toolName} at ${time}, ${state}"
          aria-description="${call.inputPreview} gave ${call.outputPreview}"
        >
          ${icon('chevron')}${statusDot(call)}
          <span class="name mono clip">${call.toolName}</span>
        </button>
        <span class="previews">
          <span class="preview mono clip">${call.inputPreview}</span>
          <span class="preview clip ${said ? 'said' : `mono ${call.status}`}">${said || call.outputPreview}</span>
        </span>
        ${hasVerdict ? html`<mcpi-verdict-sign .record=${record}></mcpi-verdict-sign>` : nothing}
        <span class="signs">
          ${call.rerunOf ? sign('rerun', `Rerun; first call ${formatTime(record.first.startedAt)}`) : nothing}
          ${review?.rating === 'good' ? sign('check', 'Rated good', 'good') : nothing}
          ${review?.rating === 'bad' ? sign('flag', `Rated bad${priority ? `, priority ${priority}` : ''}`, 'bad', priority) : nothing}
        </span>
        <mcp-annotation-badges compact .annotations=${call.annotations}></mcp-annotation-badges>
        <span class="figure tokens" data-tip="Tokens, estimated">${formatTokens(call.tokens)}</span>
        <span class="figure">${hasEnded(call) ? formatDuration(call.durationMs) : '…'}</span>
        <time class="figure" datetime=${iso(call.startedAt)}>${time}</time>
      </div>
      ${open || list === 'flagged' ? detail.render(() => html`<mcpi-record-detail .record=${record} .list=${list} .open=${open}></mcpi-record-detail>`) : nothing}`;
  }

  private renderCheckbox(record: RecordSummary, time: string): unknown {
    const selection = this.use(selectionOf);
    if (!selection.rows || this.list === 'flagged') return nothing;
    const label = `Select ${record.latest.toolName} at ${time}`;
    return html`<input type="checkbox" class="select" aria-label=${label} .checked=${live(selection.has(record))} />`;
  }

  private renderHandle(priority: number): TemplateResult {
    const help = 'Drag to reorder, or press the up and down arrows';
    return html`<button
      class="handle quiet square"
      aria-label="Reorder, priority ${priority}"
      aria-description=${help}
      data-tip=${help}
    >
      ${icon('grip')}
    </button>`;
  }

  private onClick({ target, ctrlKey, metaKey }: MouseEvent): void {
    if ((target as Element).closest('.handle')) return;
    const selects = this.list !== 'flagged' && (ctrlKey || metaKey || (target as Element).matches('.select'));
    if (selects && this.record) return this.use(selectionOf).toggle(this.record);
    this.open = !this.open;
    tell(this, 'mcpi-toggle');
  }
}

define('mcpi-record-row', RecordRow);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-record-row': RecordRow;
  }
}
