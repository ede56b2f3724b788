import { html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';

const view = new Chunk('tool', () => import('./runner-view.js'));

/**
 * One tool's arguments, Execute and result.
 *
 * @tag mcp-tool-runner
 * @fires {InspectorEventMap['mcp-review']} mcp-review - The user rated a result, or changed its comment.
 */
@customElement('mcp-tool-runner')
export class McpToolRunner extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  /** The tool's name. Where several servers have it, set `server-name` too, or the user is asked. */
  @property() tool?: string;
  /** The arguments to start from, as an object or JSON text. Left out, they are the tool's draft or an example. */
  @property({ attribute: false }) input?: string | object;

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-runner-view .tool=${this.tool} .input=${this.input}></mcpi-runner-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-runner': McpToolRunner;
  }
}
