import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { CallFeed } from '../../inspector/history/call-feed.js';
import { SessionList } from '../../inspector/history/session-list.js';
import { ToolNames } from '../../inspector/history/tool-names.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import type { Subscribable } from '../../util/emitter.js';
import { plural } from '../../util/format.js';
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

const ROW_HEIGHT = 28;
const SHOWN_ERRORS = 5;
const loadTransfer = (): Promise<typeof import('../../inspector/history/import-export.js')> =>
  import('../../inspector/history/import-export.js');

/** Every call, newest first, with filters. Private. */
export class AllCalls extends InspectorElement {
  /** The host's own choice of session. It holds until the user picks another. */
  @property() session?: string;
  @state() private facets: CallFilter = {};
  @state() private notice?: string;
  @query('.calls') private readonly list?: HTMLElement;
  private feed!: CallFeed;
  private sessions!: SessionList;
  private tools!: ToolNames;
  private readonly opened = new Set<string>();
  private lastSeenSession?: string;
  /** A row that the keyboard is on its way to. */
  private focusing?: string;

  private get filter(): CallFilter {
    return { ...this.facets, session: this.session ?? this.inspector.workbench.session.value };
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override sources(): Subscribable[] {
    return [this.feed, this.sessions, this.tools, this.inspector.workbench.session];
  }

  protected override willUpdate(): void {
    const { core } = this.inspector;
    if (this.sessions?.core !== core) {
      this.sessions = new SessionList(core);
      this.tools = new ToolNames(core);
    }
    const { filter } = this;
    if (this.feed?.core !== core || JSON.stringify(filter) !== JSON.stringify(this.feed.filter)) {
      this.feed = new CallFeed(core, filter, this.opened);
    }
    const { isLoaded, sessions, error } = this.sessions;
    if (!filter.session || !isLoaded || error) return;
    if (sessions.some(({ id }) => id === filter.session)) this.lastSeenSession = filter.session;
    // A host may name a session before it has imported it.
    else if (!this.session || this.session === this.lastSeenSession) this.dropIfGone(filter.session).catch(core.report);
  }

  protected override render(): TemplateResult {
    const { feed, filter } = this;
    const { sessions } = this.sessions;
    const servers = [...sessions.map(({ server }) => server), ...this.inspector.servers.all.map(({ name }) => name)];
    return html`${filterBar({
        filter,
        sessions,
        servers: [...new Set(servers)].filter(Boolean).sort(),
        tools: this.tools.names,
        change: (part) => this.change(part),
        clear: () => this.change({ session: undefined }, {}),
      })}
      ${this.renderProblem()} ${this.notice ? banner('info', this.notice, () => (this.notice = undefined)) : nothing}
      ${feed.error ? banner('error', `Cannot read the history. ${feed.error}`) : nothing}
      ${feed.ids.length ? this.renderList() : html`<div class="grow">${this.renderEmpty()}</div>`}
      <div class="bar summary">
        <span class="muted grow">${plural(feed.ids.length, 'call')}${feed.isSearching ? ' so far…' : ''}</span>
        <button class="quiet" ?disabled=${!feed.ids.length} @click=${this.export}>
          ${icon('download')} Export calls
        </button>
        <button class="quiet" @click=${this.import}>${icon('upload')} Import calls</button>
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
      @toggled=${this.onToggled}
      @keydown=${this.onKey}
    >
      ${virtualRows({ items: feed.ids, keyOf: (id) => id, row, height: ROW_HEIGHT })}
    </div>`;
  }

  private change(part: CallFilter, kept = this.facets): void {
    const { session, ...facets } = part;
    this.facets = { ...kept, ...facets };
    if (!('session' in part)) return;
    this.session = undefined;
    this.inspector.workbench.session.value = session;
  }

  /** The list of sessions may lag behind a new one, so the store has the last word. */
  private async dropIfGone(id: string): Promise<void> {
    if ((await this.sessions.exists(id)) || this.feed.filter.session !== id) return;
    this.change({ session: undefined });
    this.notice = 'That session no longer exists, so its filter was cleared.';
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
    const { filter, inspector } = this;
    this.attempt(async () =>
      download('mcp-calls.json', await (await loadTransfer()).exportCalls(inspector.core, filter)),
    );
  }

  private import(): void {
    this.attempt(async () => {
      const file = await pickJsonFile();
      if (!file) return;
      const { imported, skipped, errors } = await (await loadTransfer()).importCallsFile(this.inspector.core, file);
      const faults = errors.slice(0, SHOWN_ERRORS).map(({ message }) => message);
      const leftOut = errors.length ? ` ${errors.length} left out: ${faults.join(' ')}` : '';
      this.notice = `Imported ${plural(imported, 'call')}; ${skipped} seen before.${leftOut}`;
    });
  }
}

define('mcpi-all-calls', AllCalls);
