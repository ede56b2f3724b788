import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { emptySlot } from '../widgets/notices.js';

const view = new Chunk('log', () => import('./log-view.js'));

/**
 * JSON-RPC in both directions, log messages, stderr and stdout noise.
 *
 * @tag mcp-log
 * @slot empty - Shown in place of the default text while the list is empty.
 */
@customElement('mcp-log')
export class McpLog extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-log-view>${emptySlot('Nothing yet. Traffic appears here as servers are used.')}</mcpi-log-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-log': McpLog;
  }
}
