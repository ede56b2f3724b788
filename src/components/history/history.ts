import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { ListState } from '../../inspector/history/list-state.js';
import { reviewingOf } from '../../inspector/reviews/reviewing.js';
import { selectionOf } from '../../inspector/reviews/selection.js';
import { sharedFilterOf } from '../../inspector/history/shared-filter.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/styles/width.styles.js';
import { empty } from '../widgets/notices.js';
import { isInPanel, storeLimitation, storeProblem } from '../widgets/store-problem.js';
import { Tooltips } from '../widgets/tooltips.js';
import { virtualStyles } from '../widgets/lists/virtual.styles.js';
import { historyStyles } from './history.styles.js';
import { undoBanners } from './undo-banners.js';
import { recordsStyles } from './records.styles.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';
import type { HostColumn } from './columns.js';

const sections = new Chunk('history', () => import('./tool-sections.js'));
const allCalls = new Chunk('history', () => import('./all-calls.js'));
const selectionBar = new Chunk('selection', () => import('../tests/selection-bar.js'));
const report = new Chunk('report', () => import('../widgets/job-report.js'));

/**
 * With `tool`, that tool's records as Flagged, Unrated and Archived. Without, every call, with filters.
 *
 * @tag mcp-history
 * @slot empty - Shown when no call is listed.
 * @csspart row - One record or call.
 * @csspart cell - A cell of one of your own columns.
 * @fires {InspectorEventMap['mcp-filter-change']} mcp-filter-change - The user changed the filter.
 * @fires {InspectorEventMap['mcp-call-select']} mcp-call-select - The user opened a call, or closed the selected one. Cancel it to show the call in your own drawer.
 * @fires {InspectorEventMap['mcp-call-edit']} mcp-call-edit - Edit was pressed on a page with no editor. Cancel it to show your own.
 * @fires {InspectorEventMap['mcp-review']} mcp-review - A rating or a comment was saved.
 */
@customElement('mcp-history')
export class McpHistory extends InspectorElement {
  static override styles = [
    baseStyles,
    widthStyles,
    virtualStyles,
    historyStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
      }
    `,
    recordsStyles,
  ];

  /** A tool's name. Present but empty, it follows the selected tool. */
  @property() tool?: string | null;
  /**
   * Without `tool`: the columns, from `tool status server client input output rating hints tokens duration time
   * waterfall` and `meta.<key>`. As a property it also takes an array, with [your own columns](embedding.md#your-own-columns).
   */
  @property() columns?: string | readonly (string | HostColumn)[] | null;

  private readonly list = new ListState({
    filtered: (filter) => fire(this, 'mcp-filter-change', { filter }),
    selected: (id) => fire(this, 'mcp-call-select', { id }, id !== null),
  });
  private isDroppingAttribute = false;

  /** Without `tool`: which calls are listed. It reads as what is shown, and setting an equal one does nothing. */
  @property({ attribute: false })
  get filter(): CallFilter {
    return this.list.filter;
  }

  set filter(filter: CallFilter | null | undefined) {
    this.list.setHostFilter(filter);
  }

  /** Without `tool`: shows one session's calls, in place of the session that the tags share. It is `filter.session`. */
  @property()
  get session(): string | undefined {
    return this.list.filter.session;
  }

  set session(id: string | null | undefined) {
    if (!this.isDroppingAttribute) this.list.setHostSession(id ? String(id) : undefined);
  }

  /** Without `tool`: the id of the call that was opened last. Setting it opens that call, and scrolls to it. */
  @property()
  get selected(): string | null {
    return this.list.selected;
  }

  set selected(id: string | null | undefined) {
    if (!this.isDroppingAttribute) this.list.setHostSelected(id ? String(id) : null);
  }

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override willUpdate(): void {
    if (this.isHistoryReset) this.list.forget();
    if (typeof this.tool !== 'string') this.list.follow(this.use(sharedFilterOf));
    // An attribute that the user has overruled would no longer be true.
    this.isDroppingAttribute = true;
    for (const name of ['session', 'selected'] as const) {
      if (this.getAttribute(name) && this.getAttribute(name) !== this[name]) this.removeAttribute(name);
    }
    this.isDroppingAttribute = false;
  }

  protected override render(): TemplateResult {
    return html`${isInPanel(this) ? nothing : storeLimitation(this.inspector)} ${storeProblem(this.inspector, this)}
    ${unsavedReviews(this.hasSource && !isInPanel(this))} ${this.renderProblem()} ${this.renderJob()}
    ${this.renderSelection()} ${this.renderList()}
    ${undoBanners(this.use(reviewingOf).undoable, this.renderRoot, ({ undo }) => this.attempt(undo))}`;
  }

  /** Whichever view began the job. The report of saved tests that have ended is left to `<mcp-tests>`. */
  private renderJob(): unknown {
    const job = this.use(jobsOf).current;
    if (!job || !(job.isRunning || job.kind === 'rerun') || (job.isOfSave && isInPanel(this))) return nothing;
    return report.render(() => html`<mcpi-job-report .job=${job} @mcpi-close=${this.refocus}></mcpi-job-report>`);
  }

  private renderSelection(): unknown {
    if (!this.use(selectionOf).rows) return nothing;
    return selectionBar.render(() => html`<mcpi-selection-bar @mcpi-close=${this.refocus}></mcpi-selection-bar>`);
  }

  private refocus(): void {
    this.renderRoot.querySelector<HTMLElement>('.fold, input')?.focus();
  }

  private renderList(): unknown {
    if (typeof this.tool !== 'string') {
      return allCalls.render(
        () => html`<mcpi-all-calls .state=${this.list} .columns=${this.columns}></mcpi-all-calls>`,
      );
    }
    const choice = this.tool ? { name: this.tool, server: undefined } : this.use(workbenchOf).tool.on(this.scope);
    if (!choice) return empty('Pick a tool to see its history.');
    return sections.render(
      () => html`<mcpi-tool-sections .toolName=${choice.name} .server=${choice.server}></mcpi-tool-sections>`,
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-history': McpHistory;
  }
}
