import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/pane.styles.js';

const view = new Chunk('tests', () => import('./tests-view.js'));

/**
 * The project's saved tests, with their results.
 *
 * @tag mcp-tests
 */
export class McpTests extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-tests-view></mcpi-tests-view>`)}`;
  }
}

define('mcp-tests', McpTests);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tests': McpTests;
  }
}
