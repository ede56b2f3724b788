import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../shared/base.styles.js';
import { Chunk } from '../shared/chunk.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { paneStyles } from '../shared/pane.styles.js';
import { isInPanel } from '../shared/store-problem.js';

const view = new Chunk('resources', () => import('./resources-view.js'));

/**
 * The servers' resources and templates, with a preview.
 *
 * @tag mcp-resources
 */
export class McpResources extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(this, () => html`<mcp-resources-view .showsAlerts=${!isInPanel(this)}></mcp-resources-view>`)}`;
  }
}

define('mcp-resources', McpResources);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-resources': McpResources;
  }
}
