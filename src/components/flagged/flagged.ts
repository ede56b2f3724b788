import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/styles/pane.styles.js';
import { emptySlot } from '../widgets/notices.js';

const view = new Chunk('flagged records', () => import('./flagged-view.js'));

/**
 * The flagged records of every tool, and archived ones that regressed, each with what changed.
 *
 * @tag mcp-flagged
 * @slot empty - Shown in place of the default text while the list is empty.
 * @csspart row - One record.
 * @fires {InspectorEventMap['mcp-call-edit']} mcp-call-edit - Edit was pressed on a page with no editor. Cancel it to show your own.
 * @fires {InspectorEventMap['mcp-review']} mcp-review - A rating or a comment was saved.
 */
@customElement('mcp-flagged')
export class McpFlagged extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    const hint = this.may('rate') ? ' Mark a wrong answer Bad, and it waits here for its fix.' : '';
    return html`${view.render(() => html`<mcpi-flagged-view>${emptySlot(`Nothing is flagged.${hint}`)}</mcpi-flagged-view>`)}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-flagged': McpFlagged;
  }
}
