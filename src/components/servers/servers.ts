import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../shared/base.styles.js';
import { Chunk } from '../shared/chunk.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { paneStyles } from '../shared/pane.styles.js';
import { isInPanel } from '../shared/store-problem.js';

const view = new Chunk('servers', () => import('./servers-view.js'));

/**
 * Each server with its status and details, and a form to add one.
 *
 * @tag mcp-servers
 */
export class McpServers extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(this, () => html`<mcp-servers-view .showsAlerts=${!isInPanel(this)}></mcp-servers-view>`)}`;
  }
}

define('mcp-servers', McpServers);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-servers': McpServers;
  }
}
