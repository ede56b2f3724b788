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
import { type Mark, scoreLine } from '../../model/score.js';
import { viewStyles } from '../base/styles/layout.styles.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';
import { valueOf } from '../base/events.js';

const PAGE = 50;
/** In a longer list, a flag with no news is one line. */
const FEW = 8;
const MARKS = { same: 'unchanged', volatile: 'unchanged', changed: 'changed', unknown: 'unknown' } as const;

const selectionBar = new Chunk('selection', () => import('../tests/selection-bar.js'));

const toolOf = ({ first }: RecordSummary): string => JSON.stringify([first.server, first.toolName]);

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
      .bar > .grow {
        flex-basis: 220px;
      }
      .line:has(+ mcpi-record-detail):not(.open, :hover) {
        background: var(--_surface);
      }
      .line > .toggle:first-child {
        padding-inline-start: 26px;
      }
      .records > mcpi-rules {
        padding: 4px 8px;
      }
      @container (width >= 720px) {
        .line > .toggle {
          flex: 0 0 clamp(12em, 20cqw, 24em);
        }
        .line > .toggle:first-child {
          flex-basis: calc(clamp(12em, 20cqw, 24em) + 24px);
        }

        .line > .c-input {
          flex: 0 0 22cqw;
        }
      }
      /* Room for a date, so that the columns of old and new flags line up. */
      @container (width >= 1100px) {
        .records .line > .c-time {
          min-width: 10.6em;
        }
      }
      .server {
        flex-shrink: 100;
      }
      @container (width < 440px) {
        .server,
        .figure {
          display: none;
        }
      }
    `,
  ];

  @state() private limit = PAGE;
  @state() private search = '';
  /** A row must not fold while the user answers its news. */
  private readonly hadNews = new Set<string>();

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
    const watch = this.use(watchStatusOf);
    // The panel has these among its notices.
    const isAlone = !isInPanel(this);
    const [notice, policyFault] = isAlone ? [watch.notice, this.use(policyOf).current.fault] : [];
    const marks = flagged.flatMap((record): Mark[] => {
      const change = records.changeOf(record);
      return watch.waits(record) ? ['wait'] : change ? [MARKS[change]] : [];
    });
    const rerun = (): void => this.attempt(() => jobs.start(FlaggedRerun, [...flagged, ...regressed], scope));
    const unknown = regressed.filter((record) => records.changeOf(record) === 'unknown').length;
    const counts = [
      records.hasMore
        ? `The newest ${formatCount(flagged.length)} flagged; the list of all calls has more`
        : `${formatCount(flagged.length)} flagged${marks.length ? ` (${scoreLine(marks)})` : ''}`,
      regressed.length > unknown && `${formatCount(regressed.length - unknown)} regressed`,
      unknown && `${formatCount(unknown)} may have regressed`,
    ];
    const count = counts.filter(Boolean).join(', ') + (watch.isWatching ? '. Watching for saves.' : '');
    const refocus = (): void => this.renderRoot.querySelector<HTMLElement>('.bar button')?.focus();
    return html`${storeProblem(this.inspector, this)} ${unsavedReviews(this.hasSource && isAlone)}
      <div class="bar">
        <span class="muted grow">${records.isLoaded && !records.error ? count : nothing}</span>
        ${this.search || flagged.length + regressed.length > FEW ? this.renderSearch() : nothing}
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
      ${job && (isAlone || !job.isOfSave) ? html`<mcpi-job-report .job=${job} .omitsChanges=${true} @mcpi-close=${refocus}></mcpi-job-report>` : nothing}
      ${this.use(selectionOf).rows ? selectionBar.render(() => html`<mcpi-selection-bar @mcpi-close=${refocus}></mcpi-selection-bar>`) : nothing}
      <div class="records">
        ${this.renderRecords([...regressed, ...flagged])}
        <mcpi-rules @mcpi-close=${refocus}></mcpi-rules>
      </div>
      ${undoBanners(this.use(reviewingOf).undoable, this.renderRoot, ({ undo }) => this.attempt(undo))}`;
  }

  private renderSearch(): TemplateResult {
    return html`<input
      type="search"
      aria-label="Search the flags"
      placeholder="Search the flags"
      .value=${this.search}
      @input=${(event: Event) => (this.search = valueOf(event))}
    />`;
  }

  private renderRecords(all: RecordSummary[]): unknown {
    const flags = this.use(flaggedRecordsOf);
    const { error, isLoaded, priorities } = flags;
    const words = this.search.toLowerCase().split(/\s+/);
    const records = all.filter(({ first, review }) => {
      const text = [first.server, first.toolName, first.inputPreview, review?.comment].join().toLowerCase();
      return words.every((word) => text.includes(word));
    });
    if (all.length && !records.length) return empty('No flag matches.');
    const hasSeveral = new Set(all.map(({ first }) => first.server)).size > 1;
    for (const record of all)
      if (flags.hasChanged(record.id) || this.use(proposalsOf).on(record)) this.hadNews.add(record.id);
    if (error && !records.length) return nothing;
    if (!records.length && !isLoaded) return html`<p class="empty loading">Loading the flagged records…</p>`;
    if (!records.length) return emptyList();
    const row = (record: RecordSummary): TemplateResult =>
      html`<mcpi-record-row
        .record=${record}
        .priority=${priorities.get(record.id)}
        .list=${'flagged'}
        .showsServer=${hasSeveral}
        .showsReview=${all.length <= FEW || this.hadNews.has(record.id)}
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
