import { html, nothing, type TemplateResult } from 'lit';
import type { Finding } from '../../model/definitions/finding.js';
import { lintTools } from '../../model/definitions/lint.js';
import type { Tool } from '../../model/types.js';
import { icon } from '../widgets/icons.js';

const findingView = ({ level, message, fix }: Finding): TemplateResult =>
  html`<li>
    <span class=${level}>${icon('warning')} ${level === 'error' ? 'Error' : 'Warning'}:</span>
    ${message} <span class="muted">${fix}</span>
  </li>`;

/** What `check` finds in one tool's definition, errors first. `siblings` are its server's tools. */
export function findingsView(tool: Tool, siblings: Tool[] = [], protocolVersion?: string): unknown {
  const findings = lintTools([tool], protocolVersion);
  if (siblings.some((other) => other !== tool && other.name === tool.name)) {
    const message = 'The server lists more than one tool with this name, and picks which one a call reaches.';
    findings.unshift({ level: 'error', message, fix: 'Give each tool its own.' });
  }
  if (!findings.length) return nothing;
  findings.sort((a, b) => Number(b.level === 'error') - Number(a.level === 'error'));
  return html`<ul class="findings" aria-label="Findings">
    ${findings.map(findingView)}
  </ul>`;
}
