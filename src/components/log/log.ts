import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../shared/base.styles.js';
import { Chunk } from '../shared/chunk.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { paneStyles } from '../shared/pane.styles.js';

const view = new Chunk('log', () => import('./log-view.js'));

/**
 * JSON-RPC in both directions, log messages, stderr and stdout noise.
 *
 * @tag mcp-log
 */
export class McpLog extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(this, () => html`<mcp-log-view></mcp-log-view>`)}`;
  }
}

define('mcp-log', McpLog);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-log': McpLog;
  }
}
