import { css, html, LitElement, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { outputDiff } from '../../model/output-diff.js';
import { isLost, runOf } from '../../model/record.js';
import type { CallWithBody } from '../../model/types.js';
import { baseStyles } from '../shared/base.styles.js';
import { define } from '../shared/define.js';
import { diffStyles, diffView } from '../tests/diff-view.js';

/** How a record's latest output differs from its first. Private. */
export class OutputChanges extends LitElement {
  static override styles = [
    baseStyles,
    diffStyles,
    css`
      :host {
        padding: 4px 8px;
        border-top: var(--_line);
      }
    `,
  ];

  @property({ attribute: false }) first!: CallWithBody;
  @property({ attribute: false }) latest!: CallWithBody;

  protected override render(): TemplateResult {
    const lines = isLost(this.first) ? undefined : outputDiff(runOf(this.first), runOf(this.latest));
    if (lines?.length) return diffView(lines, 'first', 'latest');
    return html`<p class="muted">${lines ? 'Nothing changed since the first run.' : 'No first output to compare.'}</p>`;
  }
}

define('mcp-output-changes', OutputChanges);
