import { css, html, type TemplateResult } from 'lit';
import { McpProvider } from '../provider/provider.js';
import { baseStyles } from '../base/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';

const panel = new Chunk('inspector', () => import('./panel.js'));

/**
 * The whole panel, composed of the other tags.
 *
 * @tag mcp-inspector
 * @csspart row - One record or call in the history.
 */
export class McpInspector extends McpProvider {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        height: min(720px, 100dvh);
        overflow: hidden;
        border: var(--_line);
      }
    `,
  ];

  protected override render(): TemplateResult {
    return html`${panel.render(this, () => html`<mcpi-panel exportparts="row"></mcpi-panel>`)}`;
  }
}

define('mcp-inspector', McpInspector);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-inspector': McpInspector;
  }
}
