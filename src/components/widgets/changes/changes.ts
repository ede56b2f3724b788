import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { verdictsOf } from '../../../inspector/reviews/verdicts.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { volatileSummary } from '../../../model/compare/diff-text.js';
import type { Difference } from '../../../model/compare/difference.js';
import type { Verdict } from '../../../model/compare/verdict.js';
import type { Rating, RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { formatCount, plural } from '../../../util/format.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { banner } from '../notices.js';
import { blockStyles } from '../result/blocks.js';
import { Tooltips } from '../tooltips.js';
import { changesStyles } from './changes.styles.js';
import { differenceView } from './difference-view.js';
import './ignored-fields.js';

const PAGE = 30;
const BASELINES: Record<Rating, string> = { bad: 'the flagged output', good: 'the output that was judged good' };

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
        <mcpi-ignored-fields .toolName=${record.first.toolName} @mcpi-close=${this.takeFocus}></mcpi-ignored-fields>
      </div>`;
  }

  private renderVerdict(verdict: Verdict): TemplateResult {
    const { total, volatileTotal, regressed, rating } = verdict;
    const baseline = rating ? BASELINES[rating] : 'the first output';
    const onToggle = ({ target }: Event): void => void (this.showsVolatile = (target as HTMLDetailsElement).open);
    return html`<p class="headline">
        ${
          total
            ? html`<b>${regressed ? 'Regressed: ' : ''}${plural(total, 'difference')}</b>
                <span class="muted">from ${baseline}</span>`
            : html`<span class="muted"
                >Nothing ${volatileTotal ? 'that counts has ' : ''}changed since ${baseline}.</span
              >`
        }
      </p>
      ${total ? this.renderList('Differences', verdict.differences, total) : nothing}
      <details ?hidden=${!volatileTotal} @toggle=${onToggle}>
        <summary class="clip">${volatileSummary(verdict)}</summary>
        ${this.showsVolatile ? this.renderList('Volatile differences', verdict.volatile, volatileTotal) : nothing}
      </details>`;
  }

  /** It scrolls, so the keyboard must reach it. */
  private renderList(name: string, differences: Difference[], total: number): TemplateResult {
    const shown = differences.slice(0, this.limit);
    const ignoring = {
      toolName: this.record.first.toolName,
      ignore: this.may('rate') ? (field: string) => this.ignore(field) : undefined,
    };
    const more = html`<button @click=${() => (this.limit *= 4)}>Show more</button>`;
    return html`<div class="list" role="group" aria-label=${name} tabindex="0">
      <ul>
        ${shown.map((difference) => differenceView(difference, ignoring))}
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

  private ignore(field: string): void {
    this.takeFocus();
    this.attempt(() => this.use(verdictsOf).ignore(this.record.first.toolName, field, true));
  }

  /** The button that was pressed is about to go. */
  private takeFocus(): void {
    this.renderRoot.querySelector<HTMLElement>('.changes')?.focus({ preventScroll: true });
  }
}
