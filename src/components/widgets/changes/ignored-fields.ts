import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { verdictsOf } from '../../../inspector/reviews/verdicts.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { emit } from '../../base/private-events.js';
import { iconButton } from '../icons.js';

/** The fields that are ignored, each with its undoing. Private. It tells its parent `mcpi-close` when one goes. */
@customElement('mcpi-ignored-fields')
export class IgnoredFields extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        background: none;
      }
      p {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 0 6px;
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      p > span {
        display: inline-flex;
        align-items: center;
      }
    `,
  ];

  /** Left out, the fields of every tool are listed. */
  @property() toolName?: string;

  protected override render(): unknown {
    const tools = [...this.use(verdictsOf).ignored].filter(([name]) => name === (this.toolName ?? name));
    return html`${this.renderProblem()}${tools.map(([name, fields]) => this.renderTool(name, fields))}`;
  }

  private renderTool(toolName: string, fields: readonly string[]): unknown {
    if (!fields.length) return nothing;
    const undo = (field: string): void =>
      this.attempt(async () => {
        await this.use(verdictsOf).ignore(toolName, field, false);
        emit(this, 'mcpi-close');
      });
    return html`<p>
      <span class="muted">Ignored for ${toolName}:</span>
      ${fields.map((field) => html`<span><code>${field}</code>${this.may('rate') ? iconButton('close', `Stop ignoring ${field}`, () => undo(field)) : nothing}</span>`)}
    </p>`;
  }
}
