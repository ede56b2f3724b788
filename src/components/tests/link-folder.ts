import { html, type TemplateResult } from 'lit';
import '../sync/sync.js';
import { empty } from '../widgets/notices.js';

/** The empty state while no project folder is linked. */
export function linkFolder(): TemplateResult {
  const command = html`<code>npx --no-install mcp-inspector-elements open</code>`;
  return html`${empty(html`Tests are files in your project. Link its folder, or run ${command} in it.`)}
    <mcp-sync></mcp-sync>`;
}
