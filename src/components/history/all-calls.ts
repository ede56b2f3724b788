import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { CallFeed } from '../../inspector/history/call-feed.js';
import { callFilesOf } from '../../inspector/imports/exported-calls.js';
import type { ListState } from '../../inspector/history/list-state.js';
import { OneCall } from '../../inspector/history/one-call.js';
import { SessionFilterCheck } from '../../inspector/history/session-filter-check.js';
import { selectionOf } from '../../inspector/reviews/selection.js';
import { serverNamesOf } from '../../inspector/history/server-names.js';
import { sessionListOf } from '../../inspector/history/session-list.js';
import { SortedCalls } from '../../inspector/history/sorted-calls.js';
import { toolNamesOf } from '../../inspector/history/tool-names.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { SERVER_SEPARATOR } from '../../model/calls/session-servers.js';
import { plural } from '../../util/format.js';
import { indexAfterKey } from '../base/arrow-keys.js';
import { customElement } from '../base/define.js';
import { LightDomElement } from '../base/inspector-element.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { icon } from '../widgets/icons.js';
import { banner, emptyList } from '../widgets/notices.js';
import { isInPanel } from '../widgets/store-problem.js';
import { revealRow, virtualRows } from '../widgets/lists/virtual-rows.js';
import { readColumns } from './columns.js';
import { filterBar } from './filter-bar.js';
import { listHeader } from './list-header.js';
import './record/record-row.js';
import type { RecordRow, RowLayout } from './record/record-row.js';
import { ignoreSecondClick } from './record/second-click.js';
import { fitRows } from './waterfall.js';
import { download, pickJsonFile } from '../base/files.js';
import { ifDefined } from 'lit/directives/if-defined.js';

const SHOWN_IMPORT_ERRORS = 5;
const ROW_HEIGHT = 28;
/** The rows that show above one that is scrolled to. */
const ROWS_ABOVE = 3;

/** Every call, newest first, with filters. Private. */
@customElement('mcpi-all-calls')
export class AllCalls extends LightDomElement {
  @property({ attribute: false }) state!: ListState;
  @property({ attribute: false }) columns?: Parameters<typeof readColumns>[0];
  @state() private importing?: { done?: number; total?: number };
  @state() private notice?: string;
  /** Sessions name most servers. Finding the others reads every call, so it waits until there is a reason. */
  @state() private wantsAllServers = false;
  @state() private showsDates = false;
  @query('.calls') private readonly list?: HTMLElement;
  private layout?: RowLayout & { key: string };
  private isFitDue = false;
  /** A row that the keyboard is on its way to. */
  private focusing?: string;

  private get filter(): CallFilter {
    return { ...this.state.filter, ...(this.scope && { server: this.scope }) };
  }

  private get feed(): CallFeed {
    const found = this.sorted?.found;
    return this.query(CallFeed, this.filter, this.state.opened, found && !found.ids ? this.state.sort : undefined);
  }

  private get sorted(): SortedCalls | undefined {
    return this.state.sort && this.query(SortedCalls, this.filter, this.state.sort);
  }

  private get ids(): string[] {
    const { sorted } = this;
    return sorted && !sorted.found ? [] : (sorted?.found?.ids ?? this.feed.ids);
  }

  private get isInPanel(): boolean {
    return isInPanel((this.getRootNode() as ShadowRoot).host ?? this);
  }

  protected override render(): TemplateResult {
    const { state } = this;
    const lost = this.query(SessionFilterCheck, () => state);
    const { columns, fault } = readColumns(this.columns);
    const key = JSON.stringify([
      columns,
      Boolean(state.sort) || Object.keys(state.filter).some((part) => part !== 'session'),
    ]);
    // A new layout renders every row again.
    const isOther = this.layout?.columns.some(({ render }, at) => render !== columns[at]?.render);
    if (this.layout?.key !== key || isOther) this.layout = { ...this.layoutOf(columns), key };
    return html`${this.renderFilters()} ${this.renderProblem()}
    ${this.notice ? banner('info', this.notice, () => (this.notice = undefined)) : nothing}
    ${lost.notice ? banner('info', lost.notice, () => (lost.notice = undefined)) : nothing}
    ${fault ? banner('warning', fault) : nothing}
    ${state.fault ? banner('error', `${state.fault}.`) : this.renderCalls(this.layout)}`;
  }

  protected override updated(): void {
    const { state, list } = this;
    const index = state.mustReveal && list ? this.ids.indexOf(state.selected ?? '') : -1;
    if (index === -1) return;
    state.mustReveal = false;
    // A new list has no height until it is laid out.
    requestAnimationFrame(() => {
      revealRow(list, index);
      const row = this.rowOf(state.selected);
      const top = row && list ? row.getBoundingClientRect().top - list.getBoundingClientRect().top : 0;
      list?.scrollBy(0, top - Math.min(ROWS_ABOVE * ROW_HEIGHT, list.clientHeight / 4));
    });
  }

  private layoutOf(columns: RowLayout['columns']): RowLayout {
    const { state } = this;
    const { session: _session, ...facets } = state.filter;
    const showInContext: RowLayout['showInContext'] = ({ id, sessionId }) => {
      state.showInContext(id, sessionId);
      this.focusing = id;
      void this.updateComplete.then(() => this.focusWhenShown(id, 300));
    };
    return {
      columns,
      filterByMeta: (path, text) =>
        state.setUserFilter({ ...state.filter, meta: { ...state.filter.meta, [path]: text } }),
      clientOf: ({ sessionId }) => this.use(sessionListOf).sessions.find(({ id }) => id === sessionId)?.clientName,
      ...((state.sort || Object.keys(facets).length > 0) && { showInContext }),
    };
  }

  private renderFilters(): TemplateResult {
    const { state, scope } = this;
    const list = this.use(sessionListOf);
    const sessions = list.shown(scope, this.isInPanel);
    const inSessions = list.sessions.reduce((sum, { calls }) => sum + calls, 0);
    const hasOthers = list.isLoaded && !state.fault && this.feed.ids.length > inSessions;
    const allServers =
      !scope && (this.wantsAllServers || hasOthers || this.hasSource) ? this.use(serverNamesOf) : undefined;
    const tools = this.use(toolNamesOf);
    const servers = [...sessions.flatMap(({ server }) => server.split(SERVER_SEPARATOR)), ...(allServers?.names ?? [])];
    return filterBar({
      filter: state.filter,
      sessions,
      servers: scope ? undefined : [...new Set(servers)].filter(Boolean).sort(),
      tools: tools.names,
      partial: { session: list.page.hasMore, server: allServers?.isPartial, tool: tools.isPartial },
      showsDates: this.showsDates,
      toggleDates: () => (this.showsDates = !this.showsDates),
      timeZone: this.timeZone,
      change: (part) => state.setUserFilter({ ...state.filter, ...part }),
      clear: () => state.setUserFilter({}),
      onEnter: ({ target }) => (this.wantsAllServers ||= target instanceof HTMLSelectElement),
    });
  }

  private renderCalls(layout: RowLayout): TemplateResult {
    const { feed, sorted, ids, state } = this;
    const { selected } = state;
    const failed = feed.error ? feed : sorted?.error ? sorted : undefined;
    const isSettled = !feed.isSearching && (!sorted || sorted.found);
    const isApart = selected !== null && state.isLinked && isSettled && !ids.includes(selected);
    const shortfall = sorted?.found?.shortfall;
    const count = shortfall ? ids.length : (feed.total ?? Math.max(ids.length, feed.ids.length));
    const more = (feed.isSearching && !failed) || (feed.hasMore && feed.total === undefined);
    return html`${failed ? cannotRead('the history', failed.error ?? '', () => failed.reload()) : nothing}
      ${shortfall ? banner('warning', shortfall) : nothing}
      <div
        class="table ${this.columns ? 'chosen' : 'usual'}"
        .style=${`--_columns:${layout.columns.length}` as unknown as CSSStyleDeclaration}
        @mcpi-toggle=${this.onToggled}
        @click=${ignoreSecondClick}
      >
        ${isApart ? html`<div class="linked">${this.renderLinked(selected, layout)}</div>` : nothing}
        ${feed.ids.length ? listHeader(layout.columns, state) : nothing}
        ${ids.length ? this.renderList(layout) : html`<div class="grow">${failed ? nothing : this.renderEmpty(isSettled)}</div>`}
      </div>
      <div class="bar summary">
        <span class="muted grow"
          >${failed && !ids.length ? '' : plural(count, 'call')}${more && !sorted?.found?.ids ? ' so far…' : ''}</span
        >
        ${this.may('export') ? html`<button class="quiet" ?disabled=${!ids.length} @click=${this.export}>${icon('download')} Export calls</button>` : nothing}
        ${this.may('import') ? this.renderImport() : nothing}
        ${this.may('test') ? html`<button class="quiet" ?disabled=${!ids.length} @click=${() => (this.use(selectionOf).rows ??= [])}>Select calls</button>` : nothing}
      </div>`;
  }

  /** A selected call that the list lacks: a filter hides it, or a source has not been read that far. */
  private renderLinked(id: string, layout: RowLayout): unknown {
    const lookup = this.query(OneCall, id);
    const { row, isLoaded, error } = lookup;
    if (error) return cannotRead('the selected call', error, () => lookup.reload());
    if (!isLoaded) return html`<p class="empty loading">Loading the selected call…</p>`;
    if (!row || (this.scope && row.latest.server !== this.scope)) {
      return banner('warning', `There is no call "${id}". It may have been deleted.`);
    }
    return html`${banner('info', 'The selected call, which is not among those below.')}
      <div role="list" aria-label="Selected call">
        <mcpi-record-row data-id=${id} .record=${row} .layout=${layout} .open=${true}></mcpi-record-row>
      </div>`;
  }

  private renderEmpty(isSettled: unknown): unknown {
    const { session, ...facets } = this.state.filter;
    if (!isSettled) return html`<p class="empty loading">Looking for calls…</p>`;
    if (Object.keys(facets).length) return emptyList('No call matches these filters. Clear them to see every call.');
    if (session) return emptyList('This session has made no calls. Clear the filter to see every call.');
    return emptyList(`No calls yet.${this.isInPanel ? ' Execute a tool, or let an agent work through tap.' : ''}`);
  }

  private renderList(layout: RowLayout): TemplateResult {
    const { feed, ids, state } = this;
    const row = (id: string, index: number): TemplateResult => {
      this.fitSoon();
      return html`<mcpi-record-row
        data-id=${id}
        aria-posinset=${index + 1}
        aria-setsize=${feed.total ?? (feed.hasMore ? -1 : ids.length)}
        .record=${feed.row(id)}
        .layout=${layout}
        .open=${live(state.opened.has(id))}
      ></mcpi-record-row>`;
    };
    // Another order is another list, which starts at its top.
    return html`${keyed(
      JSON.stringify(state.sort),
      html`<div class="calls virtual" role="list" aria-label="Calls" @scroll=${this.fitSoon} @keydown=${this.onKey}>
        ${virtualRows({ items: ids, keyOf: (id) => id, row, height: ROW_HEIGHT })}
      </div>`,
    )}`;
  }

  private fitSoon(): void {
    if (this.isFitDue) return;
    this.isFitDue = true;
    requestAnimationFrame(() => {
      this.isFitDue = false;
      if (this.list) fitRows(this.list, this);
    });
  }

  private rowOf(id: string | null | undefined): RecordRow | null {
    return this.querySelector<RecordRow>(`[data-id="${CSS.escape(id ?? '')}"]`);
  }

  private onToggled({ target }: Event): void {
    const row = target as RecordRow;
    row.open = this.state.toggle(row.dataset.id ?? '', row.open);
    this.fitSoon();
  }

  private onKey(event: KeyboardEvent): void {
    const row = (event.target as Element).closest('.toggle')?.closest<RecordRow>('mcpi-record-row');
    const { ids } = this;
    const next = row ? indexAfterKey(event, ids.indexOf(this.focusing ?? row.dataset.id ?? ''), ids.length) : undefined;
    if (next === undefined) return;
    event.preventDefault();
    revealRow(this.list, next);
    this.focusWhenShown((this.focusing = ids[next]), 60);
  }

  /** A distant row is loaded a few frames after the scroll. */
  private focusWhenShown(id: string | undefined, framesLeft: number): void {
    if (id !== this.focusing) return;
    const toggle = this.rowOf(id)?.querySelector<HTMLElement>('.toggle');
    if (toggle || !framesLeft) this.focusing = undefined;
    else requestAnimationFrame(() => this.focusWhenShown(id, framesLeft - 1));
    toggle?.focus({ preventScroll: true });
  }

  private renderImport(): unknown {
    if (!this.importing)
      return html`<button class="quiet" @click=${this.import}>${icon('upload')} Import calls</button>`;
    const { done, total } = this.importing;
    return html`<span role="status">${total ? `Importing ${plural(total, 'call')}…` : 'Reading the file…'}</span>
      <progress aria-label="Import" max=${ifDefined(total)} value=${ifDefined(done?.toString())}></progress>`;
  }

  private export(): void {
    this.attempt(async () => download('mcp-calls.json', await this.use(callFilesOf).export(this.filter)));
  }

  private import(): void {
    this.attempt(async () => {
      const file = await pickJsonFile();
      if (!file) return;
      this.importing = {};
      const { imported, skipped, errors, dropped } = await this.use(callFilesOf)
        .import(file, (done, total) => (this.importing = { done, total }))
        .finally(() => (this.importing = undefined));
      const faults = errors.slice(0, SHOWN_IMPORT_ERRORS).map(({ message }) => message);
      const leftOut = errors.length ? ` ${errors.length} left out: ${faults.join(' ')}` : '';
      const pruned = dropped ? ` The history's limits then dropped its ${plural(dropped.calls, 'oldest call')}.` : '';
      this.notice = `Imported ${plural(imported, 'call')}; ${skipped} seen before.${pruned}${leftOut}`;
    });
  }
}
