import { css, html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { ImportedCall } from '../../model/calls/imported-call.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/styles/width.styles.js';

const view = new Chunk('call', () => import('./call-view.js'));

/**
 * One call, with its result and its review. Given `.call`, it works alone and opens no database.
 *
 * @tag mcp-call
 * @fires {InspectorEventMap['mcp-review']} mcp-review - The user rated the call, or changed its comment.
 */
@customElement('mcp-call')
export class McpCall extends InspectorElement {
  static override styles = [
    baseStyles,
    widthStyles,
    css`
      :host {
        overflow: clip;
        border: var(--_line);
        border-radius: var(--_radius);
      }
    `,
  ];

  /** The id of a call in the history, when `.call` is not set. */
  @property({ attribute: 'call-id' }) callId?: string;
  /** The call to show, as `importCalls` takes it. Its review is not stored: listen for `mcp-review`. */
  @property({ attribute: false }) call?: ImportedCall;
  /** Whether the input and the output show. */
  @property({ type: Boolean, reflect: true }) open = false;

  protected override render(): TemplateResult {
    return html`${view.render(
      () =>
        html`<mcpi-call-view
          .callId=${this.callId}
          .given=${this.call}
          .open=${this.open}
          @mcpi-toggle=${() => (this.open = !this.open)}
        ></mcpi-call-view>`,
    )}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-call': McpCall;
  }
}
