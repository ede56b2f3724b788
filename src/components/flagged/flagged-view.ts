import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { flaggedRecordsOf } from '../../inspector/reviews/flagged-records.js';
import { proposalsOf } from '../../inspector/reviews/proposals.js';
import { reviewingOf } from '../../inspector/reviews/reviewing.js';
import { selectionOf } from '../../inspector/reviews/selection.js';
import { FlaggedRerun } from '../../inspector/jobs/flagged-rerun.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { savedTestsOf } from '../../inspector/jobs/saved-tests.js';
import { policyOf } from '../../inspector/policy/project-policy.js';
import { watchStatusOf } from '../../inspector/watch/watch-status.js';
import type { RecordSummary } from '../../model/types.js';
import { formatCount } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { VisiblePoll } from '../base/visible-poll.js';
import { historyStyles } from '../history/history.styles.js';
import { recordsStyles } from '../history/records.styles.js';
import { keepFocus } from '../history/keep-focus.js';
import '../history/record/record-row.js';
import { Reordering, STOPS } from '../history/reordering.js';
import { undoBanners } from '../history/undo-banners.js';
import '../widgets/changes/rules.js';
import { icon } from '../widgets/icons.js';
import '../widgets/job-report.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { banner, empty, emptyList } from '../widgets/notices.js';
import { isInPanel, storeProblem } from '../widgets/store-problem.js';
import { Tooltips } from '../widgets/tooltips.js';
import { byStart } from '../../model/records/judged.js';
import { viewStyles } from '../base/styles/layout.styles.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';

const PAGE = 25;

const selectionBar = new Chunk('selection', () => import('../tests/selection-bar.js'));

const toolOf = ({ first }: RecordSummary): string => JSON.stringify([first.server, first.toolName]);

/** A priority ranks one tool's records, so those stay together. Tools go by their oldest flag, which no move changes. */
function byTool(records: RecordSummary[]): RecordSummary[] {
  const groups = new Map<string, RecordSummary[]>();
  for (const record of records.toSorted((a, b) => byStart(a.first, b.first))) groups.set(toolOf(record), []);
  for (const record of records) groups.get(toolOf(record))?.push(record);
  return [...groups.values()].flat();
}

/** The body of `<mcp-flagged>`. Private. */
@customElement('mcpi-flagged-view')
export class FlaggedView extends InspectorElement {
  static override styles = [
    baseStyles,
    historyStyles,
    recordsStyles,
    css`
      ${viewStyles}
      .records {
        position: relative;
        flex: 1;
        overflow: auto;
      }
      .line:not(.open, :hover) {
        background: var(--_surface);
      }
      .line > .toggle:first-child {
        padding-inline-start: 26px;
      }
      .records > mcpi-rules {
        padding: 4px 8px;
      }
      @container (width < 440px) {
        .figure {
          display: none;
        }
      }
    `,
  ];

  @state() private limit = PAGE;

  private readonly reordering = new Reordering({
    peersOf: ({ record }) =>
      this.use(flaggedRecordsOf)
        .flagged.filter((other) => record && toolOf(other) === toolOf(record))
        .map(({ id }) => id),
    mayMove: () => this.may('rate'),
    move: (...move) => this.use(reviewingOf).move(...move),
    attempt: (action) => this.attempt(action),
  });

  constructor() {
    super();
    new Tooltips(this);
    new VisiblePoll(this, async (isFirst) => {
      const read = [this.use(proposalsOf), this.use(savedTestsOf).linked];
      await Promise.all(read.map((files) => (isFirst || files?.mayBeStale) && files?.refresh()));
    });
  }

  protected override update(changed: PropertyValues): void {
    const list = this.renderRoot.querySelector<HTMLElement>('.records');
    if (list) keepFocus(list, STOPS, () => super.update(changed));
    else super.update(changed);
  }

  protected override render(): TemplateResult {
    const { scope } = this;
    const records = this.use(flaggedRecordsOf);
    const [flagged, regressed] = records.on(scope);
    const jobs = this.use(jobsOf);
    const job = jobs.current?.isRunning || jobs.current?.kind === 'rerun' ? jobs.current : undefined;
    const { isWatching, notice } = this.use(watchStatusOf);
    const policyFault = this.use(policyOf).current.fault;
    const rerun = (): void => this.attempt(() => jobs.start(FlaggedRerun, [...flagged, ...regressed], scope));
    const unknown = regressed.filter((record) => records.changeOf(record) === 'unknown').length;
    const counts = [
      records.hasMore
        ? `The newest ${formatCount(flagged.length)} flagged; the list of all calls has more`
        : `${formatCount(flagged.length)} flagged`,
      regressed.length > unknown && `${formatCount(regressed.length - unknown)} regressed`,
      unknown && `${formatCount(unknown)} may have regressed`,
    ];
    const count = counts.filter(Boolean).join(', ') + (isWatching ? '. Watching for saves.' : '');
    const refocus = (): void => this.renderRoot.querySelector<HTMLElement>('.bar button')?.focus();
    return html`${isInPanel(this) ? nothing : storeProblem(this.inspector, this)} ${unsavedReviews(this.hasSource)}
      <div class="bar">
        <span class="muted grow">${records.isLoaded && !records.error ? count : nothing}</span>
        ${
          this.may('rerun')
            ? html`<button ?disabled=${!flagged.length && !regressed.length} @click=${rerun}>
                ${icon('rerun')} Rerun flagged
              </button>`
            : nothing
        }
      </div>
      ${this.renderProblem()}
      ${records.error ? cannotRead('the history', records.error, () => records.reload()) : nothing}
      ${notice ? banner('warning', notice, () => (this.use(watchStatusOf).notice = undefined)) : nothing}
      ${policyFault ? banner('warning', policyFault) : nothing}
      ${this.use(proposalsOf).problems.map((problem) => banner('warning', problem))}
      ${job ? html`<mcpi-job-report .job=${job} .omitsChanges=${true} @mcpi-close=${refocus}></mcpi-job-report>` : nothing}
      ${this.use(selectionOf).rows ? selectionBar.render(() => html`<mcpi-selection-bar @mcpi-close=${refocus}></mcpi-selection-bar>`) : nothing}
      <div class="records">
        ${this.renderRecords([...regressed, ...byTool(flagged)])}
        <mcpi-rules @mcpi-close=${refocus}></mcpi-rules>
      </div>
      ${undoBanners(this.use(reviewingOf).undoable, this.renderRoot, ({ undo }) => this.attempt(undo))}`;
  }

  private renderRecords(records: RecordSummary[]): unknown {
    const { error, isLoaded, priorities } = this.use(flaggedRecordsOf);
    if (error && !records.length) return nothing;
    if (!records.length && !isLoaded) return html`<p class="empty loading">Loading the flagged records…</p>`;
    if (!records.length) return emptyList();
    const row = (record: RecordSummary): TemplateResult =>
      html`<mcpi-record-row
        .record=${record}
        .priority=${priorities.get(record.id)}
        .list=${'flagged'}
      ></mcpi-record-row>`;
    const rest = records.length - this.limit;
    return html`${this.reordering.around(
      html`<div role="list" aria-label="Flagged records">
        ${repeat(records.slice(0, this.limit), ({ id }) => id, row)}
      </div>`,
    )}
    ${rest > 0 ? empty(html`<button @click=${() => (this.limit += PAGE)}>Show more</button> ${rest} not shown`) : nothing}`;
  }
}
