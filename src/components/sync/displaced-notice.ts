import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { displacedChangesOf } from '../../inspector/sync/displaced-changes.js';
import type { DisplacedRecord } from '../../model/records/displaced.js';
import { oneLine, plural } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner } from '../widgets/notices.js';
import { confirmation } from '../widgets/confirmation.js';

const MAX_LISTED = 100;
const RATINGS = { bad: 'rated Bad', good: 'rated Good', null: 'not rated' };
const OTHERS = {
  hidden: 'now marked as deleted',
  rank: 'its place in the order',
  rerun: 'a later rerun',
  content: 'its input or output before an edit',
};

function whatWasKept({ rating, comment, others }: DisplacedRecord): string {
  const said = comment ? `“${oneLine(comment, 200)}”` : 'no comment';
  const review = [rating === undefined ? [] : RATINGS[`${rating}`], comment === undefined ? [] : said];
  return [...review.flat(), ...others.map((other) => OTHERS[other])].join(', ');
}

/** Counts what outside changes of the records file displaced, and offers to write it back. Private. */
@customElement('mcpi-displaced-notice')
export class DisplacedNotice extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .head,
      li {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 2px 8px;
      }
      .text {
        flex: 1 1 200px;
        min-width: 0;
        overflow-wrap: anywhere;
      }
      ul {
        max-height: 12em;
        margin: 4px 0 0;
        padding: 0;
        overflow-y: auto;
      }
      li {
        padding: 2px 0;
        border-top: 1px solid var(--_border);
      }
      summary {
        width: fit-content;
        cursor: pointer;
      }
    `,
  ];

  @state() private isAsking = false;

  protected override render(): unknown {
    const changes = this.use(displacedChangesOf);
    const { records, ignored } = changes.current;
    const counts = [
      records.length ? plural(records.length, 'record') : [],
      ignored.length ? plural(ignored.length, 'ignored field') : [],
    ];
    const count = counts.flat().join(' and ');
    if (!count || !this.allows('rate')) return nothing;
    if (this.isAsking) {
      return confirmation(`Give up what this browser kept of ${count}? The file stays as it is.`, 'Discard', (yes) => {
        this.isAsking = false;
        if (yes) this.attempt(() => changes.discard());
      });
    }
    return html`${this.renderProblem()}${banner(
      'warning',
      html`<div class="head">
          <span class="text"
            >The records file was changed from outside. This browser kept its version of ${count}.</span
          >
          <button @click=${() => this.attempt(() => changes.writeBack())}>Write back</button>
          <button class="quiet" @click=${() => (this.isAsking = true)}>Discard</button>
        </div>
        <details>
          <summary>What was kept</summary>
          <ul tabindex="0" aria-label="What was kept">
            ${records.slice(0, MAX_LISTED).map((record) => this.renderRecord(record))}
            ${records.length > MAX_LISTED ? html`<li>and ${records.length - MAX_LISTED} more</li>` : nothing}
            ${ignored.map(({ toolName, field }) => html`<li><b>${toolName}</b> ignores <code>${field}</code></li>`)}
          </ul>
        </details>`,
    )}`;
  }

  private renderRecord(record: DisplacedRecord): TemplateResult {
    const { id, toolName, inputPreview } = record;
    const restore = (): void => this.attempt(() => this.use(displacedChangesOf).writeBack(id));
    return html`<li>
      <span class="text"><b>${toolName}</b> <code>${oneLine(inputPreview, 60)}</code>: ${whatWasKept(record)}</span>
      <button class="quiet" aria-label="Restore ${toolName} ${inputPreview}" @click=${restore}>Restore</button>
    </li>`;
  }
}
