import { css, html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { outputDiff } from '../../model/compare/output-diff.js';
import { isLost, outputOfCall } from '../../model/records/record.js';
import type { CallWithBody } from '../../model/types.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { diffStyles, diffView } from '../widgets/diff-view.js';
import { WatchingElement } from '../base/watching-element.js';

/** How a record's latest output differs from its first. Private. */
export class OutputChanges extends WatchingElement {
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
    const lines = isLost(this.first) ? undefined : outputDiff(outputOfCall(this.first), outputOfCall(this.latest));
    if (lines?.length) return diffView(lines, 'first', 'latest');
    return html`<p class="muted">
      ${lines ? 'Nothing changed since the first call.' : 'No first output to compare.'}
    </p>`;
  }
}

define('mcpi-output-changes', OutputChanges);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-output-changes': OutputChanges;
  }
}
