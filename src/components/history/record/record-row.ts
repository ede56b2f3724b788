import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { formatDuration, formatTime, iso, oneLine } from '../../../util/format.js';
import { formatTokens, statusLabel } from '../../../model/labels.js';
import { declaredHints } from '../../../model/definitions/hints.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import type { Call, Rating, RecordSummary } from '../../../model/types.js';
import { Chunk } from '../../base/chunk.js';
import { customElement } from '../../base/define.js';
import { icon, type IconName } from '../../widgets/icons.js';
import { statusDot } from '../../widgets/status-dot.js';
import { emit } from '../../base/private-events.js';
import { LightDomElement } from '../../base/inspector-element.js';
import { selectionOf } from '../../../inspector/reviews/selection.js';
import { classOf, type Column, metaPath, RECORD_COLUMNS } from '../columns.js';
import { metaText } from '../../../model/calls/call-filter.js';
import { reviewingOf } from '../../../inspector/reviews/reviewing.js';
import { derived } from '../../../util/signals.js';
import { notRecorded } from '../../widgets/notices.js';
import { HOST_CONTROLS, hostCell } from './host-cell.js';
import { baselineIdOf } from '../../../model/records/judged.js';
import type { RecordList } from './record-detail.js';
import '../../annotation-badges/annotation-badges.js';
import { watchStatusOf } from '../../../inspector/watch/watch-status.js';

const detail = new Chunk('record', () => import('./record-detail.js'));
const verdictSign = new Chunk('verdict', () => import('./verdict-sign.js'));

/** What the list of all calls tells its rows. */
export interface RowLayout {
  columns: Column[];
  clientOf(call: Call): string | undefined;
  /** Present when a filter or a sort has parted the rows from their neighbours. */
  showInContext?(call: Call): void;
  filterByMeta(path: string, text: string): void;
}

const STATES = { bad: 'flagged', good: 'archived', none: 'not rated' };
const UNSEEN_COMMENT = 'Not rated, so your agent cannot see this comment: ';

function sign(name: IconName, label: string, tone = '', text: unknown = nothing): TemplateResult {
  return html`<span class="sign ${tone}" role="img" aria-label=${label} data-tip=${label}>${icon(name)}${text}</span>`;
}

/** One line of history, and its detail when it is open. Private. It emits `mcpi-toggle`. */
@customElement('mcpi-record-row')
export class RecordRow extends LightDomElement {
  @property({ attribute: false }) record?: RecordSummary;
  /** Set for a flagged row in a tool's history, which can be reordered. */
  @property({ attribute: false }) priority?: number;
  @property({ attribute: false }) open = false;
  @property({ attribute: false }) list: RecordList = 'calls';
  @property({ attribute: false }) layout?: RowLayout;
  /** In the list of flags: its review and its changes show while it is closed. */
  @property({ attribute: false }) showsReview = false;
  @property({ attribute: false }) showsServer = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.part.add('row');
    this.role = 'listitem';
  }

  protected override render(): TemplateResult {
    const { record, open, priority, list, layout } = this;
    if (!record) return html`<div class="line"></div>`;
    const time = formatTime(record.latest.startedAt, this.timeZone);

    return html`<div class="line ${open ? 'open' : ''}" @click=${this.onClick}>
        ${this.renderCheckbox(record, time)} ${priority && this.may('rate') ? this.renderHandle(priority) : nothing}
        ${(layout?.columns ?? RECORD_COLUMNS).map((column) => this.renderCell(column, record, time))}
      </div>
      ${open && layout ? this.renderContext(layout, record.latest) : nothing}
      ${open || this.showsReview ? detail.render(() => html`<mcpi-record-detail .record=${record} .list=${list} .open=${open}></mcpi-record-detail>`) : nothing}`;
  }

  /** Leads from one call to others: its neighbours, or those that share a value in a `meta` column. */
  private renderContext({ columns, showInContext, filterByMeta }: RowLayout, call: Call): unknown {
    const shared = columns.flatMap(({ id, title }) => {
      const path = metaPath(id);
      const text = path && metaText(call, path);
      return text
        ? html`<button @click=${() => filterByMeta(path, text)}>${`Only ${title}: ${oneLine(text, 40)}`}</button>`
        : [];
    });
    if (!showInContext && !shared.length) return nothing;
    return html`<div class="context">
      ${showInContext ? html`<button @click=${() => showInContext(call)}>Show in context</button>` : nothing} ${shared}
    </div>`;
  }

  private renderCell(column: Column, record: RecordSummary, time: string): TemplateResult {
    if (column.render) return hostCell(column, record);
    const { latest: call, review } = record;
    const text = (content: unknown, look = 'muted'): TemplateResult =>
      html`<span class="clip ${look} ${classOf(column)}">${content}</span>`;
    switch (column.id) {
      case 'tool':
        return html`<button
          class="toggle c-tool"
          aria-expanded=${this.open}
          aria-label="${statusLabel(call)} ${call.toolName} at ${time}, ${STATES[review?.rating ?? 'none']}"
          aria-description="${call.inputPreview} gave ${call.outputPreview}"
        >
          ${icon('chevron')}${statusDot(call)}
          <span class="name mono clip">${call.toolName}</span>
          ${this.showsServer ? html`<span class="muted clip server">${call.server}</span>` : nothing}
          ${call.fromApp ? html`<span class="muted" data-tip="An app made this call">app</span>` : nothing}
        </button>`;
      case 'status':
        return text(statusLabel(call), `preview ${call.status}`);
      case 'server':
        return text(call.server);
      case 'client':
        return text(this.layout?.clientOf(call));
      case 'input':
        return text(call.inputPreview, 'preview mono');
      case 'output':
        return !this.showsReview && review?.comment
          ? text((review.rating ? '' : UNSEEN_COMMENT) + review.comment, 'preview said')
          : text(call.outputPreview, `preview mono ${call.status}`);
      case 'rating':
        return this.renderSigns(record);
      case 'hints':
        return declaredHints(call.annotations).length
          ? html`<mcp-annotation-badges
              class="c-hints"
              compact
              .annotations=${call.annotations}
            ></mcp-annotation-badges>`
          : html`<span class="c-hints"></span>`;
      case 'tokens':
        return text(
          call.tokens || call.tokensExact
            ? formatTokens(call.tokens, call.tokensExact)
            : hasEnded(call)
              ? notRecorded
              : '',
          'figure tokens',
        );
      case 'duration':
        return text(
          !hasEnded(call) ? '…' : call.durationMs === null ? notRecorded : formatDuration(call.durationMs),
          'figure',
        );
      case 'time':
        return html`<time class="figure c-time" datetime=${iso(call.startedAt)}>
          ${this.layout ? formatTime(call.startedAt, this.timeZone, true) : time}
        </time>`;
      case 'waterfall':
        return html`<span class="c-waterfall ${call.status}"></span>`;
      default:
        return text(metaText(call, metaPath(column.id) ?? ''));
    }
  }

  private renderSigns(record: RecordSummary): TemplateResult {
    const { latest: call, review } = record;
    const isUnsaved =
      this.hasSource && derived(() => Boolean(this.use(reviewingOf).outbox?.unsaved.get(record.id)?.reason));
    const waits = this.list !== 'calls' && derived(() => this.use(watchStatusOf).waits(record));
    const hasVerdict = !waits && this.list !== 'calls' && call.id !== baselineIdOf(record);
    return html`${waits ? html`<span class="verdict unknown" data-tip="It may write, so the last save did not rerun it">waits</span>` : nothing}${hasVerdict ? verdictSign.render(() => html`<mcpi-verdict-sign .record=${record}></mcpi-verdict-sign>`, nothing) : nothing}
      <span class="signs c-rating">
        ${isUnsaved ? sign('warning', 'Review not saved', 'bad') : nothing}
        ${call.rerunOf ? sign('rerun', `Rerun; first call ${formatTime(record.first.startedAt, this.timeZone)}`) : nothing}
        ${review?.rating ? this.renderRating(record, review.rating) : nothing}
      </span>`;
  }

  private renderRating(record: RecordSummary, rating: Rating): TemplateResult {
    const { priority } = this;
    const name = rating === 'good' ? 'check' : 'flag';
    // A call's own row must not pass a wrong answer off as good, or its fix as bad.
    if (this.list === 'calls' && record.latest.id !== baselineIdOf(record))
      return sign(name, `Another call of this record is rated ${rating}`);
    return sign(name, `Rated ${rating}${priority ? `, priority ${priority}` : ''}`, rating, priority);
  }

  private renderCheckbox(record: RecordSummary, time: string): unknown {
    const selection = this.use(selectionOf);
    if (!selection.rows || !this.may('test')) return nothing;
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

  private select(record: RecordSummary, isRange: boolean): void {
    const selection = this.use(selectionOf);
    if (!isRange) return selection.toggle(record);
    const rows = [...(this.getRootNode() as ParentNode).querySelectorAll('mcpi-record-row')];
    // A long list reuses its rows, so their order in the page is not that on the screen.
    rows.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
    selection.extendTo(
      record,
      rows.flatMap((row) => row.record ?? []),
    );
    getSelection()?.removeAllRanges();
  }

  private onClick({ target, ctrlKey, metaKey, shiftKey }: MouseEvent): void {
    if ((target as Element).closest(`.handle, ${HOST_CONTROLS}`)) return;
    const selects = this.may('test') && (ctrlKey || metaKey || shiftKey || (target as Element).matches('.select'));
    if (selects && this.record) return this.select(this.record, shiftKey);
    this.open = !this.open;
    emit(this, 'mcpi-toggle');
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-record-row': RecordRow;
  }
}
