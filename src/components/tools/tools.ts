import { html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { isInPanel } from '../widgets/store-problem.js';

const view = new Chunk('tool list', () => import('./tools-view.js'));

/**
 * The tool list, and the selected tool's card, arguments and latest result.
 *
 * @tag mcp-tools
 * @slot - Shown under the arguments and the result. The panel puts the tool's history here.
 * @fires {InspectorEventMap['mcp-tool-select']} mcp-tool-select - The user picked a tool.
 */
@customElement('mcp-tools')
export class McpTools extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  /** The name of the tool to select. */
  @property() tool?: string;

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-tools-view .hasSlotted=${this.childElementCount > 0} .wanted=${this.tool} .showsAlerts=${!isInPanel(this)}><slot @slotchange=${() => this.requestUpdate()}></slot></mcpi-tools-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tools': McpTools;
  }
}
