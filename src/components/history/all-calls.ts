import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { CallFeed } from '../../inspector/history/call-feed.js';
import { selectionOf } from '../../inspector/history/selection.js';
import { sessionListOf } from '../../inspector/history/session-list.js';
import { toolNamesOf } from '../../inspector/history/tool-names.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { plural } from '../../util/format.js';
import { SessionFilter } from '../../inspector/history/session-filter.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { callFilesOf } from '../../inspector/history/call-files.js';
import { indexAfterKey } from '../base/arrow-keys.js';
import { define } from '../base/define.js';
import { download, pickJsonFile } from '../base/files.js';
import { icon } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';
import { revealRow, virtualRows } from '../widgets/virtual-rows.js';
import { filterBar } from './filter-bar.js';
import './record-row.js';
import type { RecordRow } from './record-row.js';
import { ignoreSecondClick } from './second-click.js';

const ROW_HEIGHT = 28;
const SHOWN_ERRORS = 5;

/** Every call, newest first, with filters. Private. */
export class AllCalls extends InspectorElement {
  /** The host's own choice of session. It holds until the user picks another. */
  @property() session?: string;
  @state() private facets: CallFilter = {};
  @state() private notice?: string;
  @query('.calls') private readonly list?: HTMLElement;
  private readonly opened = new Set<string>();
  /** A row that the keyboard is on its way to. */
  private focusing?: string;

  private get sessionFilter(): SessionFilter {
    return this.query(SessionFilter, this.session);
  }

  private get filter(): CallFilter {
    return { ...this.facets, session: this.sessionFilter.id };
  }

  private get feed(): CallFeed {
    return this.query(CallFeed, this.filter, this.opened);
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): TemplateResult {
    const { feed, filter } = this;
    const { sessions } = this.use(sessionListOf);
    const { notice: cleared } = this.sessionFilter;
    const servers = [...sessions.map(({ server }) => server), ...this.use(serversOf).all.map(({ name }) => name)];
    return html`${filterBar({
        filter,
        sessions,
        servers: [...new Set(servers)].filter(Boolean).sort(),
        tools: this.use(toolNamesOf).names,
        change: (part) => this.change(part),
        clear: () => this.change({ session: undefined }, {}),
      })}
      ${this.renderProblem()} ${this.notice ? banner('info', this.notice, () => (this.notice = undefined)) : nothing}
      ${cleared.value ? banner('info', cleared.value, () => (cleared.value = undefined)) : nothing}
      ${feed.error ? banner('error', `Cannot read the history. ${feed.error}`) : nothing}
      ${feed.ids.length ? this.renderList() : html`<div class="grow">${this.renderEmpty()}</div>`}
      <div class="bar summary">
        <span class="muted grow">${plural(feed.ids.length, 'call')}${feed.isSearching ? ' so far…' : ''}</span>
        <button class="quiet" ?disabled=${!feed.ids.length} @click=${this.export}>
          ${icon('download')} Export calls
        </button>
        <button class="quiet" @click=${this.import}>${icon('upload')} Import calls</button>
        <button class="quiet" ?disabled=${!feed.ids.length} @click=${() => (this.use(selectionOf).rows ??= [])}>
          Select calls
        </button>
      </div>`;
  }

  private renderEmpty(): unknown {
    const { session, ...facets } = this.filter;
    if (this.feed.error) return nothing;
    if (this.feed.isSearching) return html`<p class="empty loading">Looking for calls…</p>`;
    if (Object.values(facets).some(Boolean))
      return empty('No call matches these filters. Clear them to see every call.');
    if (session) return empty('This session has made no calls. Clear the filter to see every call.');
    return empty('No calls yet. Execute a tool, or let an agent work through tap.');
  }

  private renderList(): TemplateResult {
    const { feed } = this;
    const row = (id: string, index: number): TemplateResult =>
      html`<mcpi-record-row
        data-id=${id}
        aria-posinset=${index + 1}
        aria-setsize=${feed.ids.length}
        .record=${feed.row(id)}
        .open=${this.opened.has(id)}
      ></mcpi-record-row>`;
    return html`<div
      class="calls virtual"
      role="list"
      aria-label="Calls"
      @mcpi-toggle=${this.onToggled}
      @click=${ignoreSecondClick}
      @keydown=${this.onKey}
    >
      ${virtualRows({ items: feed.ids, keyOf: (id) => id, row, height: ROW_HEIGHT })}
    </div>`;
  }

  private change(part: CallFilter, kept = this.facets): void {
    const { session, ...facets } = part;
    this.facets = { ...kept, ...facets };
    if ('session' in part) this.sessionFilter.pick(session);
  }

  private onToggled({ target }: Event): void {
    const { open, dataset } = target as RecordRow;
    this.opened[open ? 'add' : 'delete'](dataset.id ?? '');
  }

  private onKey(event: KeyboardEvent): void {
    const row = (event.target as Element).closest('.toggle')?.closest<RecordRow>('mcpi-record-row');
    const { ids } = this.feed;
    const next = row ? indexAfterKey(event, ids.indexOf(this.focusing ?? row.dataset.id ?? ''), ids.length) : undefined;
    if (next === undefined) return;
    event.preventDefault();
    revealRow(this.list, next);
    this.focusWhenShown((this.focusing = ids[next]), 60);
  }

  /** A distant row is loaded a few frames after the scroll. */
  private focusWhenShown(id: string | undefined, framesLeft: number): void {
    if (id !== this.focusing) return;
    const toggle = this.querySelector<HTMLElement>(`[data-id="${CSS.escape(id ?? '')}"] .toggle`);
    if (toggle || !framesLeft) this.focusing = undefined;
    else requestAnimationFrame(() => this.focusWhenShown(id, framesLeft - 1));
    toggle?.focus({ preventScroll: true });
  }

  private export(): void {
    const { filter } = this;
    this.attempt(async () => download('mcp-calls.json', await this.use(callFilesOf).export(filter)));
  }

  private import(): void {
    this.attempt(async () => {
      const file = await pickJsonFile();
      if (!file) return;
      const { imported, skipped, errors, dropped } = await this.use(callFilesOf).import(file);
      const faults = errors.slice(0, SHOWN_ERRORS).map(({ message }) => message);
      const leftOut = errors.length ? ` ${errors.length} left out: ${faults.join(' ')}` : '';
      const pruned = dropped ? ` The history's limits then dropped its ${plural(dropped.calls, 'oldest call')}.` : '';
      this.notice = `Imported ${plural(imported, 'call')}; ${skipped} seen before.${pruned}${leftOut}`;
    });
  }
}

define('mcpi-all-calls', AllCalls);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-all-calls': AllCalls;
  }
}
