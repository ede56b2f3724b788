import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { emptySlot } from '../widgets/notices.js';

const view = new Chunk('tests', () => import('./tests-view.js'));

/**
 * The project's saved tests, with their results.
 *
 * @tag mcp-tests
 * @slot empty - Shown in place of the default text while the list is empty.
 */
@customElement('mcp-tests')
export class McpTests extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    const hint = this.may('test') ? ' Press "Save as test" beside a result, or ask your agent to save one.' : '';
    return html`${view.render(() => html`<mcpi-tests-view>${emptySlot(`No tests yet.${hint}`)}</mcpi-tests-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tests': McpTests;
  }
}
