import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { reviewingOf } from '../../inspector/history/reviewing.js';
import { selectionOf } from '../../inspector/history/selection.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import { baseStyles } from '../base/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { empty } from '../widgets/notices.js';
import { isInPanel, storeLimitation, storeProblem } from '../widgets/store-problem.js';
import { Tooltips } from '../widgets/tooltips.js';
import { virtualStyles } from '../widgets/virtual.styles.js';
import { historyStyles } from './history.styles.js';
import { undoBanners } from './undo-banners.js';

const sections = new Chunk('history', () => import('./tool-sections.js'));
const allCalls = new Chunk('history', () => import('./all-calls.js'));
const selectionBar = new Chunk('selection', () => import('../tests/selection-bar.js'));
const report = new Chunk('report', () => import('../widgets/job-report.js'));

/**
 * With `tool`, that tool's records as Flagged, Unrated and Archived. Without, every call, with filters.
 *
 * @tag mcp-history
 * @csspart row - One record or call.
 */
export class McpHistory extends InspectorElement {
  static override styles = [
    baseStyles,
    virtualStyles,
    historyStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        container-type: inline-size;
      }
    `,
  ];

  /** A tool's name. Present but empty, it follows the selected tool. */
  @property() tool?: string | null;
  /** Without `tool`: shows one session's calls, in place of the filter that the tags share. */
  @property() session?: string | null;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): TemplateResult {
    const reviewing = this.use(reviewingOf);
    return html`${isInPanel(this) ? nothing : storeLimitation(this.inspector)} ${storeProblem(this.inspector, this)}
    ${this.renderProblem()} ${this.renderJob()} ${this.renderSelection()} ${this.renderList()}
    ${undoBanners(reviewing, this.renderRoot, (deletion) => this.attempt(() => reviewing.undo(deletion)))}`;
  }

  /** Whichever view began the job. The report of saved tests that have ended is left to `<mcp-tests>`. */
  private renderJob(): unknown {
    const job = this.use(jobsOf).current;
    if (!job || !(job.isRunning || job.kind === 'rerun')) return nothing;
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
      return allCalls.render(() => html`<mcpi-all-calls .session=${this.session || undefined}></mcpi-all-calls>`);
    }
    const choice = this.tool ? { name: this.tool, server: undefined } : this.use(workbenchOf).tool.on(this.scope);
    if (!choice) return empty('Pick a tool to see its history.');
    return sections.render(
      () => html`<mcpi-tool-sections .toolName=${choice.name} .server=${choice.server}></mcpi-tool-sections>`,
    );
  }
}

define('mcp-history', McpHistory);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-history': McpHistory;
  }
}
