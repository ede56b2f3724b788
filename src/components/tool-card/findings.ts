import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { Finding } from '../../model/definitions/finding.js';
import { lintTools } from '../../model/definitions/lint.js';
import type { Tool } from '../../model/types.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { WatchingElement } from '../base/watching-element.js';
import { icon } from '../widgets/icons.js';

const findingView = ({ level, message, fix }: Finding): TemplateResult =>
  html`<li>
    <span class=${level}>${icon('warning')} ${level === 'error' ? 'Error' : 'Warning'}:</span>
    ${message} <span class="muted">${fix}</span>
  </li>`;

/** What `check` finds in one tool's definition, errors first. Private. */
@customElement('mcpi-findings')
export class Findings extends WatchingElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: contents;
      }
      ul {
        list-style: none;
        font-size: var(--_small);
      }
      .icon {
        vertical-align: -2px;
      }
      .error {
        color: var(--_error);
      }
      .warning {
        color: var(--_warning);
      }
    `,
  ];

  @property({ attribute: false }) tool!: Tool;
  /** Its server's tools. */
  @property({ attribute: false }) siblings: Tool[] = [];
  @property({ attribute: false }) protocolVersion?: string;

  protected override render(): unknown {
    const { tool } = this;
    const findings = lintTools([tool], this.protocolVersion);
    if (this.siblings.some((other) => other !== tool && other.name === tool.name)) {
      const message = 'The server lists more than one tool with this name, and picks which one a call reaches.';
      findings.unshift({ level: 'error', message, fix: 'Give each tool its own.' });
    }
    if (!findings.length) return nothing;
    findings.sort((a, b) => Number(b.level === 'error') - Number(a.level === 'error'));
    return html`<ul aria-label="Findings">
      ${findings.map(findingView)}
    </ul>`;
  }
}
