import { css, html, type TemplateResult } from 'lit';
import { McpProvider } from '../provider/provider.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { widthStyles } from '../base/styles/width.styles.js';

const panel = new Chunk('inspector', () => import('./panel.js'));

/**
 * The whole panel, composed of the other tags.
 *
 * @tag mcp-inspector
 * @slot - Shown under the panel. The tags in it use the panel's inspector.
 * @csspart row - One record or call in the history.
 */
@customElement('mcp-inspector')
export class McpInspector extends McpProvider {
  static override styles = [
    baseStyles,
    widthStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        height: min(720px, 100dvh);
        overflow: hidden;
        border: var(--_line);
      }
      slot {
        display: block;
        flex: none;
        max-height: 50%;
        overflow: auto;
      }
    `,
  ];

  protected override render(): TemplateResult {
    return html`${panel.render(() => html`<mcpi-panel></mcpi-panel>`)}<slot></slot>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-inspector': McpInspector;
  }
}
