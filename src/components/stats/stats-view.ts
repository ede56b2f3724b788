import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { ifDefined } from 'lit/directives/if-defined.js';
import { repeat } from 'lit/directives/repeat.js';
import { sessionListOf } from '../../inspector/history/session-list.js';
import { sharedFilterOf } from '../../inspector/history/shared-filter.js';
import { type Stats, type StatsRow, ToolStatsQuery } from '../../inspector/history/tool-stats.js';
import { type CallFilter, type CallSort, checkFilter } from '../../model/calls/call-filter.js';
import { formatTokens } from '../../model/labels.js';
import { messageOf } from '../../util/errors.js';
import { formatCount, formatDuration, formatTime, plural } from '../../util/format.js';
import { moveFocus } from '../base/arrow-keys.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { emit } from '../base/private-events.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { icon } from '../widgets/icons.js';
import { banner, emptyList } from '../widgets/notices.js';
import { Tooltips } from '../widgets/tooltips.js';
import { statsStyles } from './stats.styles.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';

interface Column {
  label: string;
  help: string;
  valueOf(row: StatsRow): number | null;
  text(value: number, row: StatsRow): string;
  /** How to sort the history when a row is picked while the table is sorted by this column. */
  historySort?: CallSort['by'];
}

/** Never rounds some failures to 0% or 100%. */
function percent(share: number): string {
  const rounded = Math.round(share * 100);
  if (share > 0 && rounded === 0) return '<1%';
  return share < 1 && rounded === 100 ? '>99%' : `${rounded}%`;
}

const CALLS: Column = {
  label: 'Calls',
  help: 'Every call, also running and cancelled ones',
  valueOf: ({ calls }) => calls,
  text: (calls) => formatCount(calls),
};
const FAILED: Column = {
  label: 'Failed',
  help: 'The share of the calls that failed',
  valueOf: ({ calls, failures }) => failures / calls,
  text: percent,
};
const duration = (label: string, help: string, key: 'p50Ms' | 'p95Ms'): Column => ({
  label,
  help,
  valueOf: (row) => row[key],
  text: (ms) => formatDuration(ms),
  historySort: 'durationMs',
});
const COLUMNS: Column[] = [
  CALLS,
  FAILED,
  duration('p50', 'Half of the calls took this long or less', 'p50Ms'),
  duration('p95', '95% of the calls took this long or less', 'p95Ms'),
  {
    label: 'Tokens',
    help: 'The tokens of all its results, with their arguments',
    valueOf: ({ tokens }) => tokens || null,
    text: (tokens, { tokensExact }) => formatTokens(tokens, tokensExact),
    historySort: 'tokens',
  },
  {
    label: 'Definition',
    help: "The tokens of the tool's definition, which a model reads whether or not it calls the tool",
    valueOf: ({ definitionTokens }) => definitionTokens,
    text: (tokens) => formatTokens(tokens),
  },
];

/** The body of `<mcp-stats>`. Private. */
@customElement('mcpi-stats-view')
export class StatsView extends InspectorElement {
  static override styles = [baseStyles, statsStyles];

  @property({ attribute: false }) filter?: CallFilter | null;
  @property({ attribute: false }) session?: string;
  /** Without a column, by name. */
  @state() private sort: { column?: Column; isAscending: boolean } = { column: CALLS, isAscending: false };
  /** A hidden tab of the panel stays mounted, and must not count every call again as each one arrives. */
  @state() private isHidden = false;
  private readonly resizing = new ResizeObserver(() =>
    requestAnimationFrame(() => (this.isHidden = !this.getClientRects().length)),
  );

  constructor() {
    super();
    new Tooltips(this);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizing.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizing.disconnect();
  }

  private get isFollowing(): boolean {
    return !this.filter && !this.session;
  }

  /** The filter, without the tag's `server-name`. */
  private get chosen(): CallFilter {
    const filter = checkFilter(this.isFollowing ? this.use(sharedFilterOf).latest : this.filter);
    return checkFilter({ ...filter, session: this.session ?? filter.session });
  }

  protected override render(): unknown {
    if (this.isHidden) return html`<p class="empty loading">Counting calls…</p>`;
    let filter: CallFilter;
    try {
      filter = this.chosen;
    } catch (error) {
      return banner('error', `${messageOf(error)}.`);
    }
    const query = this.query(ToolStatsQuery, { ...filter, ...(this.scope && { server: this.scope }) });
    const { stats, error } = query;
    if (error) return cannotRead('the statistics', error, () => query.reload());
    const isFiltered = Object.keys(filter).length > 0;
    const clear = (): void => this.use(sharedFilterOf).show({ parts: {}, isWhole: true });
    return html`${unsavedReviews(this.hasSource)}
      <div class="bar">
        <span class="grow" role="status">${this.describe(filter, stats)}</span>
        ${isFiltered && this.isFollowing ? html`<button class="quiet" @click=${clear}>Count all calls</button>` : nothing}
      </div>
      ${stats?.shortfall ? banner('warning', stats.shortfall) : nothing}
      ${stats?.rows.length ? this.renderTable(stats.rows) : nothing}
      ${stats?.rows.length === 0 ? emptyList(nothing) : nothing}`;
  }

  private describe({ session, from, to, meta = {}, ...facets }: CallFilter, stats: Stats | undefined): string {
    if (!stats) return 'Counting calls…';
    const { rows, listed } = stats;
    const known = session && this.use(sessionListOf).sessions.find(({ id }) => id === session);
    const times = Object.entries({ from, before: to }).map(([word, time]) => [
      word,
      time && formatTime(Date.parse(time), this.timeZone),
    ]);
    const parts = [...Object.entries(facets), ...times, ...Object.entries(meta)].flatMap(([name, value]) =>
      value ? `${name} ${value}` : [],
    );
    if (session) parts.unshift(known && known.clientName ? `one session of ${known.clientName}` : 'one session');
    const calls = plural(
      rows.reduce((sum, row) => sum + row.calls, 0),
      'call',
    );
    const [slowest] = rows.length > 1 ? rows.toSorted((a, b) => (b.p95Ms ?? 0) - (a.p95Ms ?? 0)) : [];
    return [
      `${stats.shortfall ? 'The newest ' : ''}${calls} of ${plural(rows.length, 'tool')}${parts.length ? ` (${parts.join(', ')})` : ''}.`,
      slowest?.p95Ms && `Slowest: ${slowest.toolName}, p95 ${formatDuration(slowest.p95Ms)}.`,
      listed &&
        `The client was shown ${plural(listed.tools, 'tool')} (${formatTokens(listed.tokens)} tokens), and left ${formatCount(listed.unused)} unused.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  private sorted(rows: StatsRow[]): StatsRow[] {
    const { column, isAscending } = this.sort;
    const sign = isAscending ? 1 : -1;
    if (!column) return rows.toSorted((a, b) => sign * a.toolName.localeCompare(b.toolName));
    // A tool without the figure comes last either way.
    const rank = (row: StatsRow): number => sign * (column.valueOf(row) ?? sign * Number.MAX_VALUE);
    return rows.toSorted((a, b) => rank(a) - rank(b));
  }

  private renderTable(rows: StatsRow[]): TemplateResult {
    const tops = COLUMNS.map((column) => rows.reduce((top, row) => Math.max(top, column.valueOf(row) ?? 0), 0));
    const hasServers = rows.some(({ server }) => server !== rows[0]?.server);
    const cell = (row: StatsRow, column: Column, at: number): TemplateResult => {
      const value = column.valueOf(row);
      const share = value ? value / (column === FAILED ? 1 : (tops[at] ?? 1)) : 0;
      return html`<td
        class=${column === FAILED && value ? 'failed' : value ? '' : 'muted'}
        .style=${`--_share:${share}` as unknown as CSSStyleDeclaration}
      >
        ${value === null ? '–' : column.text(value, row)}
      </td>`;
    };
    const onKey = (event: KeyboardEvent): void =>
      moveFocus(event, this.renderRoot.querySelectorAll<HTMLElement>('tbody button'));
    return html`<div class="scroller">
      <table aria-label="Statistics by tool">
        <thead>
          <tr>
            ${[undefined, ...COLUMNS].map((column) => this.renderHeader(column))}
          </tr>
        </thead>
        <tbody @keydown=${onKey}>
          ${repeat(
            this.sorted(rows),
            ({ server, toolName }) => JSON.stringify([server, toolName]),
            (row) =>
              html`<tr @click=${() => this.showCalls(row)}>
                <th scope="row" class="tool">
                  <button aria-description="Shows these calls">
                    <span class="mono clip">${row.toolName}</span>
                    ${hasServers ? html`<span class="muted clip">${row.server}</span>` : nothing}
                  </button>
                </th>
                ${COLUMNS.map((column, at) => cell(row, column, at))}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
  }

  private renderHeader(column: Column | undefined): TemplateResult {
    const isSorted = column === this.sort.column;
    const { isAscending } = this.sort;
    const sort = (): void => void (this.sort = { column, isAscending: isSorted ? !isAscending : !column });
    return html`<th
      scope="col"
      class=${column ? '' : 'tool'}
      aria-sort=${ifDefined(isSorted ? (isAscending ? 'ascending' : 'descending') : undefined)}
    >
      <button data-tip=${column?.help ?? nothing} @click=${sort}>
        ${column?.label ?? 'Tool'}${isSorted ? icon('chevron') : nothing}
      </button>
    </th>`;
  }

  private showCalls({ server, toolName: tool }: StatsRow): void {
    const by = this.sort.column?.historySort;
    this.use(sharedFilterOf).show({
      parts: { ...this.chosen, server, tool },
      isWhole: true,
      sort: by && { by, order: 'desc' },
    });
    emit((this.getRootNode() as ShadowRoot).host, 'mcpi-calls-shown');
  }
}
