import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../shared/base.styles.js';
import { Chunk } from '../shared/chunk.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { paneStyles } from '../shared/pane.styles.js';

const view = new Chunk('tests', () => import('./tests-view.js'));

/**
 * The project's saved tests, with their results.
 *
 * @tag mcp-tests
 */
export class McpTests extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(this, () => html`<mcp-tests-view></mcp-tests-view>`)}`;
  }
}

define('mcp-tests', McpTests);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tests': McpTests;
  }
}
