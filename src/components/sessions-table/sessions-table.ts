import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { ifDefined } from 'lit/directives/if-defined.js';
import { repeat } from 'lit/directives/repeat.js';
import { sessionListOf } from '../../inspector/history/session-list.js';
import { formatCount, formatSpan, formatTime, iso, plural } from '../../util/format.js';
import { formatTokens } from '../../model/labels.js';
import type { Session } from '../../model/types.js';
import { sharedFilterOf } from '../../inspector/history/shared-filter.js';
import { moveFocus } from '../base/arrow-keys.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/styles/width.styles.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { banner, emptyList, notRecorded } from '../widgets/notices.js';
import { isInPanel } from '../widgets/store-problem.js';
import { emit } from '../base/private-events.js';
import { clock } from '../base/clock.js';
import { sessionsTableStyles } from './sessions-table.styles.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';

const DEFAULT_LIMIT = 10;
const now = clock(1000);

/**
 * The latest sessions. Picking one filters every `<mcp-history>` that lists all calls.
 *
 * @tag mcp-sessions-table
 * @slot empty - Shown when there are no sessions.
 * @csspart session - One session's row.
 * @fires {InspectorEventMap['mcp-session-select']} mcp-session-select - A row was picked. Cancel it to route by yourself.
 */
@customElement('mcp-sessions-table')
export class McpSessionsTable extends InspectorElement {
  static override styles = [baseStyles, widthStyles, sessionsTableStyles];

  /** How many sessions to show until the user asks for all. Active ones come before closed ones. */
  @property({ type: Number }) limit = DEFAULT_LIMIT;
  @state() private notice?: string;
  @state() private showsAll = false;

  protected override render(): TemplateResult {
    return html`${unsavedReviews(this.hasSource)}${this.renderList()}`;
  }

  private renderList(): TemplateResult {
    const list = this.use(sessionListOf);
    if (list.error) return cannotRead('the sessions', list.error, () => list.reload());
    if (!list.isLoaded) return html`<p class="empty loading">Loading sessions…</p>`;
    const sessions = list.shown(this.scope, isInPanel(this));
    const limit = this.limit !== null && this.limit >= 0 ? this.limit : DEFAULT_LIMIT;
    const activeFirst = sessions.toSorted((a, b) => Number(b.endedAt === null) - Number(a.endedAt === null));
    const kept = new Set(activeFirst.slice(0, this.showsAll ? Infinity : limit));
    const advice = isInPanel(this) ? ' Connect a server, or let an agent work through tap.' : '';
    return html`${this.renderProblem()}
      ${this.notice ? banner('warning', this.notice, () => (this.notice = undefined)) : nothing}
      <div class="sessions">
        ${sessions.length ? this.renderTable(sessions.filter((session) => kept.has(session))) : emptyList(`No sessions yet.${advice}`)}
      </div>
      ${sessions.length > Math.min(limit, DEFAULT_LIMIT) || list.page.hasMore ? this.renderCount(kept.size, sessions.length, limit) : nothing}`;
  }

  private renderCount(shown: number, read: number, limit: number): TemplateResult {
    const list = this.use(sessionListOf);
    const { hasMore, isPaged, total } = list.page;
    const toggle = (): void => void (this.showsAll = !this.showsAll);
    // A source's total is that of every server.
    const all = !hasMore
      ? plural(read, 'session')
      : this.scope
        ? `${formatCount(read)} among the newest ${plural(list.sessions.length, 'session')}`
        : total === undefined
          ? `more than ${plural(read, 'session')}`
          : plural(total, 'session');
    return html`<div class="bar">
      <span class="muted grow">${shown < read || hasMore ? `${formatCount(shown)} of ` : ''}${all}</span>
      ${hasMore && isPaged && shown === read ? html`<button class="quiet" @click=${this.readMore}>Show more</button>` : nothing}
      ${read > limit ? html`<button class="quiet" @click=${toggle}>Show ${this.showsAll ? 'fewer' : hasMore ? 'more' : 'all'}</button>` : nothing}
    </div>`;
  }

  private readMore(): void {
    this.showsAll = true;
    void this.use(sessionListOf).readMore();
  }

  private renderTable(sessions: Session[]): TemplateResult {
    const picked = this.use(sharedFilterOf).latest.session;
    // One stop for the Tab key, however many rows there are.
    const stop = sessions.find(({ id }) => id === picked) ?? sessions[0];
    const onKey = (event: KeyboardEvent): void =>
      moveFocus(event, this.renderRoot.querySelectorAll<HTMLElement>('tbody tr'));
    return html`<table aria-label="Sessions">
      <thead>
        <tr>
          ${['Status', 'Client', 'Server', 'Started'].map((name) => html`<th scope="col">${name}</th>`)}
          ${['Duration', 'Calls', 'Tokens'].map((name) => html`<th scope="col" class="number">${name}</th>`)}
        </tr>
      </thead>
      <tbody @keydown=${onKey}>
        ${repeat(
          sessions,
          ({ id }) => id,
          (session) => this.renderRow(session, session.id === picked, session === stop),
        )}
      </tbody>
    </table>`;
  }

  private renderRow(session: Session, isPicked: boolean, isStop: boolean): TemplateResult {
    const { clientName, server, startedAt, endedAt, calls, tokens, unrecorded } = session;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.select(session);
    };
    return html`<tr
      part="session"
      tabindex=${isStop ? 0 : -1}
      aria-description="Press Enter to show this session's calls"
      aria-current=${ifDefined(isPicked ? 'true' : undefined)}
      @click=${() => this.select(session)}
      @keydown=${onKey}
    >
      <td class=${endedAt === null ? 'active' : 'muted'}>
        <span class="dot"></span> ${endedAt === null ? 'Active' : 'Closed'}
      </td>
      <td class="client clip">${clientName || 'Unknown'}</td>
      <td class="server clip">${server}</td>
      <td class="muted"><time datetime=${iso(startedAt)}>${formatTime(startedAt, this.timeZone)}</time></td>
      <td class="number">${formatSpan((endedAt ?? now()) - startedAt)}</td>
      <td class="number" data-unit=${calls === 1 ? 'call' : 'calls'}>
        ${unrecorded?.includes('calls') ? notRecorded : formatCount(calls)}
      </td>
      <td class="number" data-unit="tokens">
        ${unrecorded?.includes('tokens') ? notRecorded : formatTokens(tokens, tokens === session.exactTokens)}
      </td>
    </tr>`;
  }

  private select(session: Session): void {
    this.attempt(async () => {
      const exists = await this.use(sessionListOf).exists(session.id);
      this.notice = exists ? undefined : 'That session no longer exists. It may have been pruned.';
      if (!exists) return this.use(sessionListOf).reload();
      if (!fire(this, 'mcp-session-select', { sessionId: session.id, session }, true)) return;
      const shared = this.use(sharedFilterOf);
      // A row of the statistics chose its tool and server, which would hide most of this session.
      const chosenByRow = shared.request?.isWhole && { server: undefined, tool: undefined };
      shared.show({ parts: { ...chosenByRow, session: session.id } });
      emit(this, 'mcpi-calls-shown');
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-sessions-table': McpSessionsTable;
  }
}
