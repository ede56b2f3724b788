import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../shared/base.styles.js';
import { Chunk } from '../shared/chunk.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { paneStyles } from '../shared/pane.styles.js';

const view = new Chunk('prompts', () => import('./prompts-view.js'));

/**
 * A library of the servers' prompts, with arguments, a preview and Insert.
 *
 * @tag mcp-prompts
 */
export class McpPrompts extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(this, () => html`<mcp-prompts-view></mcp-prompts-view>`)}`;
  }
}

define('mcp-prompts', McpPrompts);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-prompts': McpPrompts;
  }
}
