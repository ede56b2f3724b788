import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { LOG_KINDS, LogFeed, type LogKind } from '../../inspector/log/log-feed.js';
import { viewRequestsOf } from '../../inspector/workbench/view-requests.js';
import type { LogEntry } from '../../inspector/log/message-log.js';
import { codeStyles } from '../widgets/result/code.js';
import { indexAfterKey } from '../base/arrow-keys.js';
import { formatCount } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { copyText, download } from '../base/files.js';
import { icon } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty, emptyList } from '../widgets/notices.js';
import { Tooltips } from '../widgets/tooltips.js';
import { revealRow, virtualRows } from '../widgets/lists/virtual-rows.js';
import { virtualStyles } from '../widgets/lists/virtual.styles.js';
import { entryDetail, entryRow } from './log-entry.js';
import { logStyles, ROW_HEIGHT } from './log.styles.js';

/** The body of `<mcp-log>`. Private. */
@customElement('mcpi-log-view')
export class LogView extends InspectorElement {
  static override styles = [baseStyles, codeStyles, virtualStyles, logStyles];

  @state() private search = '';
  @state() private kind: LogKind = 'Everything';
  @state() private selected?: LogEntry;
  @state() private notice?: string;
  @query('[role=listbox]') private readonly list?: HTMLElement;
  /** The list is scrolled to its end, and stays there as entries arrive. */
  private isAtEnd = true;
  private scrolledTo = 0;
  /** The selection that was last brought into view. */
  private scrolledEntry?: LogEntry;
  private revealed?: object;
  private isRevealing = false;
  /** A list that was hidden has lost its place. */
  private readonly appearances = new IntersectionObserver(() => this.requestUpdate());

  constructor() {
    super();
    new Tooltips(this);
  }

  private get feed(): LogFeed {
    return this.query(LogFeed, this.search, this.kind, this.scope);
  }

  private get shown(): LogEntry[] {
    return this.feed.shown;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.appearances.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.appearances.disconnect();
  }

  protected override willUpdate(): void {
    const request = this.use(viewRequestsOf).logEntry.request;
    if (request && request !== this.revealed) {
      this.revealed = request;
      this.scrolledEntry = undefined;
      this.isRevealing = true;
      this.search = '';
      this.kind = 'Everything';
      this.selected = this.feed.find(request.id);
      this.notice = this.selected ? undefined : `Entry ${request.id} is no longer in the log.`;
    }
  }

  protected override render(): TemplateResult {
    const { shown, selected, notice } = this;
    const { held, dropped } = this.feed.counts;
    const count = `${formatCount(shown.length)} of ${formatCount(held)} shown`;
    return html`<div class="bar">
        <input
          type="search"
          class="grow"
          aria-label="Search the log"
          placeholder="Search the log"
          .value=${this.search}
          @input=${(event: Event) => (this.search = valueOf(event))}
        />
        <select aria-label="Kind of entry" @change=${(event: Event) => (this.kind = valueOf(event) as LogKind)}>
          ${Object.keys(LOG_KINDS).map((kind) => html`<option .selected=${kind === this.kind}>${kind}</option>`)}
        </select>
      </div>
      ${this.renderProblem()} ${notice ? banner('info', notice, () => (this.notice = undefined)) : nothing}
      <div class="panes">
        ${shown.length ? this.renderList() : held ? empty('No entry matches this search.') : emptyList()}
        ${
          selected
            ? entryDetail(
                selected,
                this.allows('copy') ? () => this.attempt(() => copyText(selected.text)) : undefined,
                () => this.closeEntry(),
              )
            : nothing
        }
      </div>
      <div class="bar summary">
        <span class="muted grow">${count}${dropped ? ` · ${formatCount(dropped)} older dropped` : ''}</span>
        ${
          this.allows('export')
            ? html`<button
                class="quiet"
                ?disabled=${!shown.length}
                @click=${() => download('mcp-log.jsonl', this.feed.export())}
              >
                ${icon('download')} Export log
              </button>`
            : nothing
        }
        ${this.allows('delete') && !this.scope ? html`<button class="quiet" @click=${this.clear}>${icon('trash')} Clear log</button>` : nothing}
      </div>`;
  }

  protected override updated(): void {
    if (!this.offsetHeight) return;
    if (this.isRevealing) {
      this.isRevealing = false;
      this.renderRoot.querySelector<HTMLElement>(this.selected ? 'section' : 'input')?.focus();
    }
    if (this.selected !== this.scrolledEntry) this.scrollToEntry((this.scrolledEntry = this.selected));
    else if (this.isAtEnd && !this.selected) this.scrollToEntry(this.shown.at(-1));
    this.markActive();
  }

  private renderList(): TemplateResult {
    const { shown, selected, timeZone } = this;
    const row = (entry: LogEntry, index: number): TemplateResult =>
      html`<div
        role="option"
        class="mono"
        id=${entry.id}
        aria-selected=${entry === selected}
        aria-posinset=${index + 1}
        aria-setsize=${shown.length}
        @click=${() => (this.selected = entry)}
      >
        ${entryRow(entry, timeZone)}
      </div>`;
    return html`<div
      role="listbox"
      class="virtual"
      aria-label="Log entries"
      tabindex="0"
      @keydown=${this.onKey}
      @scroll=${this.onScroll}
    >
      ${virtualRows({ items: shown, row, keyOf: ({ id }) => id, height: ROW_HEIGHT })}
    </div>`;
  }

  /** Only a row that is rendered may be named as the active one. */
  private markActive(): void {
    const row = this.list?.querySelector('[aria-selected=true]');
    if (row) this.list?.setAttribute('aria-activedescendant', row.id);
    else this.list?.removeAttribute('aria-activedescendant');
  }

  private scrollToEntry(entry: LogEntry | undefined): void {
    const index = entry ? this.shown.indexOf(entry) : -1;
    // After the list's own correction for dropped entries, which would undo this.
    if (index >= 0) queueMicrotask(() => revealRow(this.list, index));
  }

  private onScroll({ target }: Event): void {
    const { scrollTop, scrollHeight, clientHeight } = target as HTMLElement;
    // New entries move the end away too, but only the user scrolls up.
    if (scrollHeight - scrollTop - clientHeight < 4) this.isAtEnd = true;
    else if (scrollTop < this.scrolledTo) this.isAtEnd = false;
    this.scrolledTo = scrollTop;
    requestAnimationFrame(() => this.markActive());
  }

  private onKey(event: KeyboardEvent): void {
    const { shown, selected } = this;
    const index = selected ? shown.indexOf(selected) : -1;
    // With nothing selected, the keys start from the newest entry.
    const next = indexAfterKey(event, index < 0 ? shown.length : index, shown.length);
    if (next !== undefined) this.selected = shown[next];
    else if (event.key === 'Enter' || event.key === ' ') {
      this.selected ??= shown.at(-1);
      this.isRevealing = true;
      this.requestUpdate();
    } else if (event.key === 'Escape') this.closeEntry();
    else return;
    event.preventDefault();
  }

  private closeEntry(): void {
    this.selected = undefined;
    this.list?.focus();
  }

  private clear(): void {
    this.feed.clear();
    this.selected = undefined;
    this.isAtEnd = true;
  }
}
