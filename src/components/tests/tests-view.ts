import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { FlaggedRerun } from '../../inspector/jobs/flagged-rerun.js';
import { type SavedTests, savedTestsOf, type TestSummary } from '../../inspector/jobs/saved-tests.js';
import { SaveAll } from '../../inspector/jobs/save-all.js';
import { TestBatch } from '../../inspector/jobs/test-batch.js';
import { plural } from '../../util/format.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { icon, iconButton } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty, emptyList } from '../widgets/notices.js';
import { Tooltips } from '../widgets/tooltips.js';
import { diffStyles } from '../widgets/diff-view.js';
import '../widgets/job-report.js';
import { linkFolder } from './link-folder.js';
import './past-runs.js';
import './test-source.js';
import { proofSign } from './proof-view.js';
import { runLine } from './run-view.js';
import { testsStyles } from './tests.styles.js';
import { VisiblePoll } from '../base/visible-poll.js';
import { confirmation } from '../widgets/confirmation.js';
import './coverage.js';
import { callsOf, toolNamesOf } from '../../model/saved-tests/steps.js';
import { groupBy } from '../../util/group.js';
import { valueOf } from '../base/events.js';
import { isInPanel } from '../widgets/store-problem.js';
import { serversOf } from '../../inspector/servers/servers.js';

/** So many need no search. */
const FEW = 5;

const hasFailed = ({ lastRun }: TestSummary): boolean => lastRun !== undefined && lastRun.status !== 'passed';

/** By their last runs, such as "38 passed, 2 failed". Empty before any run. */
function countsOf(tests: TestSummary[]): string {
  const counts = Object.entries({ passed: 'passed', failed: 'failed', error: 'could not run' }).flatMap(
    ([status, word]) => {
      const { length } = tests.filter(({ lastRun }) => lastRun?.status === status);
      return length ? `${length} ${word}` : [];
    },
  );
  return counts.join(', ');
}

/** The body of `<mcp-tests>`. Private. */
@customElement('mcpi-tests-view')
export class TestsView extends InspectorElement {
  static override styles = [baseStyles, diffStyles, testsStyles];

  @state() private openId?: string;
  @state() private deletingId?: string;
  @state() private search = '';
  @state() private onlyFailed = false;
  @state() private folded: (string | undefined)[] = [];
  private tests?: SavedTests;

  constructor() {
    super();
    new Tooltips(this);
    // The agent and editors write to the same folder.
    new VisiblePoll(this, (isFirst) => (isFirst || this.tests?.mayBeStale ? this.tests?.refresh() : undefined));
  }

  protected override willUpdate(): void {
    const tests = this.use(savedTestsOf).linked;
    if (tests !== this.tests) void tests?.refresh();
    this.tests = tests;
  }

  protected override render(): TemplateResult {
    const { tests, deletingId } = this;
    const job = this.use(jobsOf).current;
    const all = tests?.listing?.tests ?? [];
    const [ids = [], failed = []] = [all, all.filter(hasFailed)].map((list) => list.map(({ id }) => id));
    const isBusy = Boolean(job?.isRunning);
    const warning = `Delete the test "${deletingId}" and its runs?`;
    return html`<div class="bar">
        <h2>${plural(ids.length, 'test')}</h2>
        <span class="muted grow">${countsOf(all)}</span>
        ${failed.length && this.may('test') ? html`<button aria-disabled=${isBusy} @click=${() => this.run(failed)}>${icon('rerun')} Rerun failed</button>` : nothing}
        ${this.may('test') ? html`<button aria-disabled=${isBusy || !ids.length} @click=${() => this.run(ids)}>${icon('play')} Run all</button>` : nothing}
        ${tests && this.may('test') ? html`<button aria-disabled=${isBusy} data-tip="A test for each Good record that has none" @click=${() => this.attempt(() => this.use(jobsOf).start(SaveAll, tests, this.scope))}>${icon('plus')} Save all as tests</button>` : nothing}
        ${
          this.may('rerun')
            ? html`<button
                aria-disabled=${isBusy}
                data-tip="The flagged records of every tool"
                @click=${() => this.attempt(() => this.use(jobsOf).start(FlaggedRerun, undefined, this.scope))}
              >
                ${icon('rerun')} Rerun flagged
              </button>`
            : nothing
        }
      </div>
      ${this.renderProblem()}
      ${deletingId ? confirmation(warning, 'Delete test', (confirmed) => this.delete(deletingId, confirmed)) : nothing}
      ${job && !(job.isOfSave && isInPanel(this)) ? html`<mcpi-job-report .job=${job} @mcpi-close=${this.focusBar}></mcpi-job-report>` : nothing}
      ${tests ? this.renderList(tests, ids) : linkFolder()}`;
  }

  private renderList(saved: SavedTests, ids: string[]): TemplateResult {
    const { listing, error } = saved;
    if (error) return banner('error', `Cannot read the tests. ${error}`);
    if (!listing) return html`<p class="empty loading">Loading the tests…</p>`;
    const { tests, broken } = listing;
    const files = new Map(saved.all.map(({ id, test }) => [id, test]));
    const words = this.search.toLowerCase().split(/\s+/);
    const isShown = (summary: TestSummary): boolean => {
      const test = files.get(summary.id);
      const text = [summary.id, summary.name, test?.server, test && toolNamesOf(callsOf(test))].join().toLowerCase();
      return (!this.onlyFailed || hasFailed(summary)) && words.every((word) => text.includes(word));
    };
    const isFiltered = Boolean(this.search || this.onlyFailed);
    const servers = this.use(serversOf).within(this.scope);
    const only = servers.length === 1 ? servers[0]?.name : undefined;
    const shown = new Map(groupBy(tests.filter(isShown), ({ id }) => only ?? files.get(id)?.server));
    // A server with no test yet still has its coverage.
    const names = [...new Set([...servers.map(({ name }) => name), ...shown.keys()])].filter(
      (name) => !isFiltered || shown.has(name),
    );
    // A broken run is listed under its test's id, and that test is not the thing to delete.
    return html`${broken.map(({ id, error }) => banner('warning', [error, ids.includes(id) ? nothing : this.renderDelete(id)]))}
    ${tests.length > FEW || isFiltered ? this.renderFilters() : nothing}
    ${isFiltered && !names.length ? empty('No test matches.') : nothing}
    ${repeat(
      names,
      (name) => name,
      (name) => this.renderGroup(name, shown.get(name) ?? [], saved, names.length > 1 || name !== undefined),
    )}
    ${tests.length ? nothing : emptyList()}`;
  }

  private renderGroup(
    name: string | undefined,
    group: TestSummary[],
    saved: SavedTests,
    hasHeading: boolean,
  ): TemplateResult {
    const server = this.use(serversOf)
      .within(this.scope)
      .find((it) => it.name === name);
    const isOpen = !this.folded.includes(name);
    const toggle = (): void =>
      void (this.folded = isOpen ? [...this.folded, name] : this.folded.filter((it) => it !== name));
    const heading = html`<div class="bar group">
      <h3 class="grow">
        <button class="quiet" aria-expanded=${isOpen} @click=${toggle}>
          ${icon('chevron')}<b class="clip">${name ?? 'Any server'}</b>
          <span class="muted clip">${group.length} ${countsOf(group) && `· ${countsOf(group)}`}</span>
        </button>
      </h3>
      ${server ? html`<mcpi-coverage .tests=${saved} .server=${server}></mcpi-coverage>` : nothing}
    </div>`;
    return html`${hasHeading ? heading : nothing}
      <ul>
        ${repeat(
          isOpen ? group : [],
          ({ id }) => id,
          (test) => this.renderTest(test, saved),
        )}
      </ul>`;
  }

  private renderFilters(): TemplateResult {
    return html`<div class="bar">
      <input
        type="search"
        class="grow"
        aria-label="Search tests"
        placeholder="Search names and tools"
        .value=${this.search}
        @input=${(event: Event) => (this.search = valueOf(event))}
      />
      <button aria-pressed=${this.onlyFailed} @click=${() => (this.onlyFailed = !this.onlyFailed)}>
        Only failures
      </button>
    </div>`;
  }

  private renderTest(test: TestSummary, tests: SavedTests): TemplateResult {
    const { id, name, stepCount, lastRun, proof } = test;
    const isOpen = id === this.openId;
    return html`<li>
      <div class="line">
        <button class="toggle" aria-expanded=${isOpen} @click=${() => (this.openId = isOpen ? undefined : id)}>
          ${icon('chevron')}
          <span class="clip">${name} <span class="muted">${plural(stepCount, 'step')}</span></span>
          ${proof ? proofSign(proof) : nothing}
          ${lastRun ? runLine(lastRun, this.timeZone) : proof ? nothing : html`<span class="muted">not run</span>`}
        </button>
        ${this.may('test') ? iconButton('play', `Run ${name}`, () => this.run([id])) : nothing}
        ${this.renderDelete(id, name)}
      </div>
      ${isOpen ? html`<mcpi-test-source .tests=${tests} .testId=${id}></mcpi-test-source><mcpi-past-runs .tests=${tests} .test=${test}></mcpi-past-runs>` : nothing}
    </li>`;
  }

  private renderDelete(id: string, name = id): unknown {
    if (!this.may('test') || !this.allows('delete')) return nothing;
    return iconButton('trash', `Delete ${name}`, () => (this.deletingId = id));
  }

  private run(ids: string[]): void {
    const { tests } = this;
    if (tests && ids.length) this.attempt(() => this.use(jobsOf).start(TestBatch, tests, ids));
  }

  private delete(id: string, confirmed: boolean): void {
    this.deletingId = undefined;
    this.focusBar();
    if (!confirmed) return;
    this.attempt(async () => {
      await this.tests?.library.delete(id);
      await this.tests?.refresh();
    });
  }

  /** For when the focused control is about to go. */
  private focusBar(): void {
    this.renderRoot.querySelector('button')?.focus();
  }
}
