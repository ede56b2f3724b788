import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { ifDefined } from 'lit/directives/if-defined.js';
import { repeat } from 'lit/directives/repeat.js';
import { sessionListOf } from '../../inspector/history/session-list.js';
import { formatCount, formatSpan, formatTime, iso } from '../../util/format.js';
import { formatTokens } from '../../model/labels.js';
import type { Session } from '../../model/types.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import { moveFocus } from '../base/arrow-keys.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';
import { tell } from '../base/private-events.js';
import { clock } from '../base/clock.js';
import { sessionsTableStyles } from './sessions-table.styles.js';

const DEFAULT_LIMIT = 10;
const now = clock(1000);

/**
 * The latest sessions. Picking one filters every `<mcp-history>` that lists all calls.
 *
 * @tag mcp-sessions-table
 * @csspart session - One session's row.
 * @fires {InspectorEventMap['mcp-session-select']} mcp-session-select - A row was picked. Cancel it to route by yourself.
 */
export class McpSessionsTable extends InspectorElement {
  static override styles = [baseStyles, sessionsTableStyles];

  /** How many sessions to show. */
  @property({ type: Number }) limit = DEFAULT_LIMIT;
  @state() private notice?: string;

  protected override render(): TemplateResult {
    const { sessions, isLoaded, error } = this.use(sessionListOf);
    if (error) return banner('error', `Cannot read the sessions. ${error}`);
    if (!isLoaded) return html`<p class="empty loading">Loading sessions…</p>`;
    const limit = this.limit !== null && this.limit >= 0 ? this.limit : DEFAULT_LIMIT;
    return html`${this.renderProblem()}
    ${this.notice ? banner('warning', this.notice, () => (this.notice = undefined)) : nothing}
    ${
      sessions.length
        ? this.renderTable(sessions.slice(0, limit))
        : empty('No sessions yet. Connect a server, or let an agent work through tap.')
    }`;
  }

  private renderTable(sessions: Session[]): TemplateResult {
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
          (session) => this.renderRow(session),
        )}
      </tbody>
    </table>`;
  }

  private renderRow(session: Session): TemplateResult {
    const { id, clientName, server, startedAt, endedAt, calls, tokens } = session;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.select(session);
    };
    return html`<tr
      part="session"
      tabindex="0"
      aria-description="Press Enter to show this session's calls"
      aria-current=${ifDefined(id === this.use(workbenchOf).session.value ? 'true' : undefined)}
      @click=${() => this.select(session)}
      @keydown=${onKey}
    >
      <td class=${endedAt === null ? 'active' : 'muted'}>
        <span class="dot"></span> ${endedAt === null ? 'Active' : 'Closed'}
      </td>
      <td class="client clip">${clientName || 'Unknown'}</td>
      <td class="server clip">${server}</td>
      <td class="muted"><time datetime=${iso(startedAt)}>${formatTime(startedAt)}</time></td>
      <td class="number">${formatSpan((endedAt ?? now()) - startedAt)}</td>
      <td class="number" data-unit=${calls === 1 ? 'call' : 'calls'}>${formatCount(calls)}</td>
      <td class="number" data-unit="tokens">${formatTokens(tokens)}</td>
    </tr>`;
  }

  private select(session: Session): void {
    this.attempt(async () => {
      const exists = await this.use(sessionListOf).exists(session.id);
      this.notice = exists ? undefined : 'That session no longer exists. It may have been pruned.';
      if (!exists) return this.use(sessionListOf).reload();
      if (!fire(this, 'mcp-session-select', { sessionId: session.id, session }, true)) return;
      this.use(workbenchOf).session.value = session.id;
      tell(this, 'mcpi-session-shown');
    });
  }
}

define('mcp-sessions-table', McpSessionsTable);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-sessions-table': McpSessionsTable;
  }
}
