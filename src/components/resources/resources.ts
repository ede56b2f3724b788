import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { isInPanel } from '../widgets/store-problem.js';

const view = new Chunk('resources', () => import('./resources-view.js'));

/**
 * The servers' resources and templates, with a preview.
 *
 * @tag mcp-resources
 */
@customElement('mcp-resources')
export class McpResources extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-resources-view .showsAlerts=${!isInPanel(this)}></mcpi-resources-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-resources': McpResources;
  }
}
