import { html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { isInPanel } from '../widgets/store-problem.js';

const view = new Chunk('prompts', () => import('./prompts-view.js'));

/**
 * A library of the servers' prompts, with arguments, a preview and Insert.
 *
 * @tag mcp-prompts
 * @fires {InspectorEventMap['mcp-prompt-insert']} mcp-prompt-insert - The user inserted a prompt.
 */
@customElement('mcp-prompts')
export class McpPrompts extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  /** The id of a text field. Insert types the prompt at its caret. */
  @property() for?: string;

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-prompts-view .target=${this.for} .showsAlerts=${!isInPanel(this)}></mcpi-prompts-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-prompts': McpPrompts;
  }
}
