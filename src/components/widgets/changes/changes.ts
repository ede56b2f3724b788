import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { rerunsOf } from '../../../inspector/policy/reruns.js';
import { syncOf } from '../../../inspector/sync/sync.js';
import { controlRunsOf } from '../../../inspector/verdicts/control-runs.js';
import { verdictsOf } from '../../../inspector/verdicts/verdicts.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { volatileSummary } from '../../../model/compare/diff/diff-text.js';
import type { Difference, Doubt } from '../../../model/compare/difference.js';
import type { Verdict } from '../../../model/compare/verdict.js';
import type { Rating, RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { formatCount, oneLine, plural } from '../../../util/format.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { banner } from '../notices.js';
import { blockStyles } from '../result/blocks.js';
import { Tooltips } from '../tooltips.js';
import { changesStyles } from './changes.styles.js';
import { differenceView } from './difference-view.js';
import './rules.js';

const PAGE = 30;
const BASELINES: Record<Rating, string> = { bad: 'the flagged output', good: 'the output that was judged good' };
const MAY_BE_NOISE: Doubt[] = ['flaky', 'new-noise', 'process', 'float', 'time', 'folder'];

interface Shown {
  record: RecordSummary;
  verdict?: Verdict;
}

/** How a record's latest output differs from the one that was rated, or from its first. Private. */
@customElement('mcpi-changes')
export class Changes extends InspectorElement {
  static override styles = [baseStyles, blockStyles, changesStyles];

  @property({ attribute: false }) record!: RecordSummary;
  @state() private limit = PAGE;
  @state() private showsVolatile = false;

  private readonly comparison: Task<string[], Shown | undefined> = new Task(this, {
    args: () => [this.use(verdictsOf).keyOf(this.record)],
    task: async (): Promise<Shown | undefined> => {
      const { record } = this;
      // The last verdict stays in place while the next call runs.
      if (!hasEnded(record.latest)) return this.comparison.value;
      return { record, verdict: await this.use(verdictsOf).verdictOn(record) };
    },
  });

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): unknown {
    const { value, error } = this.comparison;
    if (error) return banner('error', `Cannot compare the outputs. ${messageOf(error)}`);
    if (!value) return html`<p class="changes muted loading">Comparing…</p>`;
    const { record, verdict } = value;
    const isStale = record.latest.id !== this.record.latest.id;
    return html`${this.renderProblem()}
      <div
        class="changes ${isStale ? 'stale' : ''}"
        role="group"
        aria-label="Changes"
        aria-busy=${isStale}
        tabindex="-1"
      >
        ${verdict ? this.renderVerdict(verdict) : html`<p class="headline muted">There is no pair of outputs to compare.</p>`}
        <mcpi-rules .call=${record.first} @mcpi-close=${this.takeFocus}></mcpi-rules>
      </div>`;
  }

  private renderHeadline(verdict: Verdict): TemplateResult {
    const { change, reason, total, volatileTotal, regressed, rating } = verdict;
    const baseline = rating ? BASELINES[rating] : 'the first output';
    const count = plural(total, 'difference');
    if (this.use(verdictsOf).isChecking(this.record.id, verdict))
      return html`<span class="muted loading">Checking with control runs…</span>`;
    if (!total)
      return html`<span class="muted"
        >Nothing ${volatileTotal ? 'that counts has ' : ''}changed since ${baseline}.</span
      >`;
    if (change === 'changed')
      return html`<b>${regressed ? 'Regressed: ' : ''}${count}</b> <span class="muted">from ${baseline}</span>`;
    return html`<b>Unknown: ${count}</b> <span class="muted">${`from ${baseline}.`}</span> ${reason}
      ${this.renderSettling(verdict)}`;
  }

  /** The button that settles an unknown verdict. In a project, a rated call that may write has the policy's. */
  private renderSettling({ differences, isPending }: Verdict): unknown {
    const { id, latest, review } = this.record;
    const { readOnlyHint, destructiveHint } = latest.annotations ?? {};
    const isUnchecked = differences.some(({ doubt }) => doubt === 'unchecked');
    const hasOffer = review?.rating && this.use(syncOf).files;
    if (
      isUnchecked &&
      this.may('rerun') &&
      (readOnlyHint ? isPending : !hasOffer && readOnlyHint === undefined && !destructiveHint)
    ) {
      const check = (): void => this.attempt(() => this.use(rerunsOf).send(id, { onlyReads: true }));
      return html`<button data-tip="Sends the call a few times more" @click=${check}>
        ${readOnlyHint ? 'Check now' : 'It only reads: check now'}
      </button>`;
    }
    if (differences.some(({ doubt }) => doubt === 'setup') && this.may('rate')) {
      const vouch = (): void => this.attempt(() => this.use(controlRunsOf).trim(this.record));
      const help = 'Its answer does not depend on the earlier calls, or what they wrote is kept on disk';
      return html`<button data-tip=${help} @click=${vouch}>It survives a restart</button>`;
    }
    const names = new Set(
      differences.filter(({ doubt }) => doubt && MAY_BE_NOISE.includes(doubt)).flatMap((it) => it.names),
    );
    if (!names.size || !this.may('rate')) return nothing;
    return html`<button
      data-tip="Ignore ${oneLine([...names].join(', '), 200)}"
      @click=${() => this.overrule([...names], false)}
    >
      It is noise
    </button>`;
  }

  private renderVerdict(verdict: Verdict): TemplateResult {
    const { total, volatileTotal } = verdict;
    const onToggle = ({ target }: Event): void => void (this.showsVolatile = (target as HTMLDetailsElement).open);
    return html`<p class="headline">${this.renderHeadline(verdict)}</p>
      ${total ? this.renderList('Differences', verdict.differences, total) : nothing}
      <details ?hidden=${!volatileTotal} @toggle=${onToggle}>
        <summary class="clip">${volatileSummary(verdict)}</summary>
        ${this.showsVolatile ? this.renderList('Noise', verdict.volatile, volatileTotal) : nothing}
      </details>`;
  }

  /** It scrolls, so the keyboard must reach it. */
  private renderList(name: string, differences: Difference[], total: number): TemplateResult {
    const shown = differences.slice(0, this.limit);
    const overruling = {
      toolName: this.record.first.toolName,
      overrule: this.may('rate') ? (names: string[], counts: boolean) => this.overrule(names, counts) : undefined,
    };
    const more = html`<button @click=${() => (this.limit *= 4)}>Show more</button>`;
    return html`<div class="list" role="group" aria-label=${name} tabindex="0">
      <ul>
        ${shown.map((difference) => differenceView(difference, overruling))}
      </ul>
      ${
        total > shown.length
          ? html`<p class="muted">
              ${differences.length > shown.length ? more : nothing} ${formatCount(total - shown.length)} not shown
            </p>`
          : nothing
      }
    </div>`;
  }

  private overrule(names: string[], counts: boolean): void {
    this.takeFocus();
    this.attempt(() => this.use(verdictsOf).overrule(this.record.first, names, counts));
  }

  /** The button that was pressed is about to go. */
  private takeFocus(): void {
    this.renderRoot.querySelector<HTMLElement>('.changes')?.focus({ preventScroll: true });
  }
}
