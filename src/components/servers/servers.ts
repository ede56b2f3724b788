import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { isInPanel } from '../widgets/store-problem.js';

const view = new Chunk('servers', () => import('./servers-view.js'));

/**
 * Each server with its status and details, and a form to add one.
 *
 * @tag mcp-servers
 */
@customElement('mcp-servers')
export class McpServers extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-servers-view .showsAlerts=${!isInPanel(this)}></mcpi-servers-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-servers': McpServers;
  }
}
