import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { widthStyles } from '../base/styles/width.styles.js';
import { InspectorElement } from '../base/inspector-element.js';

const view = new Chunk('sync status', () => import('./sync-view.js'));

/**
 * Links a project folder, by picker or drop, and shows whether the records file is up to date.
 *
 * @tag mcp-sync
 */
@customElement('mcp-sync')
export class McpSync extends InspectorElement {
  static override styles = [baseStyles, widthStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-sync-view></mcpi-sync-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-sync': McpSync;
  }
}
