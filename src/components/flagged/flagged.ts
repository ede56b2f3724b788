import { html, type TemplateResult } from 'lit';
import { baseStyles } from '../base/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { paneStyles } from '../base/pane.styles.js';

const view = new Chunk('flagged records', () => import('./flagged-view.js'));

/**
 * The flagged records of every tool, and archived ones that regressed, each with what changed.
 *
 * @tag mcp-flagged
 * @csspart row - One record.
 */
export class McpFlagged extends InspectorElement {
  static override styles = [baseStyles, paneStyles];

  protected override render(): TemplateResult {
    return html`${view.render(() => html`<mcpi-flagged-view exportparts="row"></mcpi-flagged-view>`)}`;
  }
}

define('mcp-flagged', McpFlagged);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-flagged': McpFlagged;
  }
}
