import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { ifDefined } from 'lit/directives/if-defined.js';
import { repeat } from 'lit/directives/repeat.js';
import { ToolHistory } from '../../inspector/history/tool-history.js';
import type { RecordSummary } from '../../model/types.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { reviewingOf } from '../../inspector/reviews/reviewing.js';
import { customElement } from '../base/define.js';
import { icon } from '../widgets/icons.js';
import { LightDomElement } from '../base/inspector-element.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { empty } from '../widgets/notices.js';
import { keepFocus } from './keep-focus.js';
import './record/record-row.js';
import type { RecordRow } from './record/record-row.js';
import { Reordering, STOPS } from './reordering.js';
import { FlaggedRerun } from '../../inspector/jobs/flagged-rerun.js';

const SECTIONS = {
  flagged: { title: 'Flagged', whenEmpty: 'Mark a result Bad to flag it for your agent.', needs: 'rate' },
  unrated: { title: 'Unrated', whenEmpty: 'Calls that you make now appear here.', needs: 'execute' },
  archived: { title: 'Archived', whenEmpty: 'Rows marked Good are kept here.', needs: 'rate' },
} as const;
type Section = keyof typeof SECTIONS;

const PAGE = 100;
/** Each new call moves every unrated row. */
const FIRST_LIMITS: Record<Section, number> = { flagged: PAGE, unrated: 25, archived: 0 };

const LOADING_MS = 1000;

/** Keeps a row in view while its detail loads: these lists begin at the foot of the Tools view. */
function showOpened({ target }: Event): void {
  const row = target as RecordRow;
  if (!row.open) return;
  const growth = new ResizeObserver(() => row.scrollIntoView({ block: 'nearest' }));
  growth.observe(row);
  setTimeout(() => growth.disconnect(), LOADING_MS);
}

/** One tool's Flagged, Unrated and Archived. Private. */
@customElement('mcpi-tool-sections')
export class ToolSections extends LightDomElement {
  @property() toolName = '';
  @property() server?: string;
  /** How many rows each section shows; 0 while it is folded. */
  @state() private limits = FIRST_LIMITS;
  /** A record keeps its element when it changes section, and with it its open state and a half-typed comment. */
  private readonly rows = new Map<string, RecordRow>();

  private readonly reordering = new Reordering({
    peersOf: () => this.history.flagged.map(({ id }) => id),
    mayMove: () => this.may('rate'),
    move: (...move) => this.use(reviewingOf).move(...move),
    attempt: (action) => this.attempt(action),
  });

  private get history(): ToolHistory {
    return this.query(ToolHistory, this.toolName, this.scope ?? this.server, Boolean(this.scope));
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('toolName') || changed.has('server')) this.limits = FIRST_LIMITS;
    const { history } = this;
    for (const id of this.rows.keys()) if (!history.has(id)) this.rows.delete(id);
  }

  protected override update(changed: PropertyValues): void {
    keepFocus(this, STOPS, () => super.update(changed));
  }

  protected override render(): TemplateResult {
    const { history } = this;
    if (history.error) return cannotRead('the history', history.error, () => history.reload());
    if (!history.isLoaded) return html`<p class="empty loading">Loading the history…</p>`;
    const sections = (Object.keys(SECTIONS) as Section[]).map((section) =>
      this.renderSection(section, history[section]),
    );
    return html`${this.renderProblem()} ${this.reordering.around(sections)}`;
  }

  private renderSection(section: Section, records: RecordSummary[]): TemplateResult {
    const { title, whenEmpty, needs } = SECTIONS[section];
    const limit = this.limits[section];
    const { history } = this;
    const hasEarlier = section === 'unrated' && history.hasEarlier;
    const show = (count: number): void => void (this.limits = { ...this.limits, [section]: count });
    const shown = records.slice(0, limit);
    return html`<section aria-label=${title} @mcpi-toggle=${showOpened}>
      <div class="bar heading">
        <h2 class="grow">
          <button
            class="fold"
            aria-expanded=${limit > 0}
            @click=${() => show(limit ? 0 : FIRST_LIMITS[section] || PAGE)}
          >
            ${icon('chevron')} ${title} <span class="count">${records.length}</span>
          </button>
        </h2>
        ${
          section === 'flagged' && records.length && this.may('rerun')
            ? html`<button class="quiet" @click=${() => this.rerunAll(records)}>${icon('rerun')} Rerun flagged</button>`
            : nothing
        }
        ${
          records.length && this.may('delete')
            ? html`<button class="quiet" aria-label="Clear ${title}" @click=${() => this.clear(section)}>Clear</button>`
            : nothing
        }
      </div>
      <div role=${ifDefined(shown.length ? 'list' : undefined)}>
        ${repeat(
          shown,
          ({ id }) => id,
          (record) => this.rowFor(record, history.priorities.get(record.id)),
        )}
      </div>
      ${limit && !records.length && !hasEarlier ? empty(this.may(needs) ? whenEmpty : 'None.') : nothing}
      ${limit && hasEarlier && records.length <= limit ? this.renderEarlier(records.length > 0) : nothing}
      ${
        limit && records.length > limit
          ? empty(
              html`<button @click=${() => show(limit + PAGE)}>Show more</button> ${records.length - limit} not shown`,
            )
          : nothing
      }
    </section>`;
  }

  private renderEarlier(hasNew: boolean): TemplateResult {
    const button = html`<button @click=${() => void this.history.showEarlier()}>Show earlier calls</button>`;
    return empty(html`${hasNew ? nothing : 'None since this page was opened.'} ${button}`);
  }

  private rowFor(record: RecordSummary, priority: number | undefined): RecordRow {
    const row = this.rows.get(record.id) ?? document.createElement('mcpi-record-row');
    this.rows.set(record.id, row);
    return Object.assign(row, { record, list: 'tool', priority });
  }

  private rerunAll(records: RecordSummary[]): void {
    this.attempt(() => this.use(jobsOf).start(FlaggedRerun, records, this.scope));
  }

  private clear(section: Section): void {
    const { history } = this;
    this.attempt(async () => {
      const ids = section === 'unrated' ? await history.unratedIds() : history[section].map(({ id }) => id);
      await this.use(reviewingOf).delete(ids, this.getRootNode());
    });
  }
}
