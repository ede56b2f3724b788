import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { selectionOf } from '../../inspector/reviews/selection.js';
import type { RecordSummary } from '../../model/types.js';
import { plural } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { emit } from '../base/private-events.js';
import { icon } from '../widgets/icons.js';
import './save-test.js';

/** Counts the selected rows, and saves them as one test. Private. It emits `mcpi-close`. */
@customElement('mcpi-selection-bar')
export class SelectionBar extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: 0 1 auto;
        min-height: calc(var(--_row) + 3px);
        max-height: 85vh;
        overflow: auto;
      }
      .bar {
        background: var(--_selected);
      }
      mcpi-save-test {
        border-bottom: var(--_line);
      }
    `,
  ];

  /** The rows that the open form was made from. */
  @state() private saving?: RecordSummary[];

  protected override render(): unknown {
    if (!this.may('test')) return nothing;
    const rows = this.use(selectionOf).rows ?? [];
    const { saving } = this;
    const form =
      saving &&
      keyed(
        saving,
        html`<mcpi-save-test .records=${saving} @mcpi-saved=${this.clear} @mcpi-close=${this.onDone}></mcpi-save-test>`,
      );
    // Once a scenario is saved, the next can be picked at once.
    const isPicking = !saving || (rows.length > 0 && rows !== saving);
    return html`${form}${isPicking ? this.renderBar(rows) : nothing}`;
  }

  private renderBar(rows: RecordSummary[]): TemplateResult {
    return html`<div class="bar" role="group" aria-label="Selection">
      <span class="grow" role="status">
        ${plural(rows.length, 'call')} selected
        ${rows.length < 2 ? html`<span class="muted">· tick the calls of one scenario, of any tool</span>` : nothing}
      </span>
      <button class="primary" ?disabled=${!rows.length} @click=${() => (this.saving = rows)}>
        ${icon('plus')} Save as one test
      </button>
      <button @click=${this.close}>Clear selection</button>
    </div>`;
  }

  private clear(): void {
    const selection = this.use(selectionOf);
    if (selection.rows === this.saving) selection.rows = [];
  }

  private onDone(): void {
    const { rows = [] } = this.use(selectionOf);
    if (!rows.length || rows === this.saving) this.close();
    this.saving = undefined;
  }

  private close(): void {
    emit(this, 'mcpi-close');
    this.use(selectionOf).rows = undefined;
  }
}
