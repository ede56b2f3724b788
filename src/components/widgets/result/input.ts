import { css, html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { WatchingElement } from '../../base/watching-element.js';
import { blockStyles } from './blocks.js';
import { smartTextView, textView } from './code.js';

/** A call's arguments, read-only. Private. */
@customElement('mcpi-input')
export class Input extends WatchingElement {
  static override styles = [
    baseStyles,
    blockStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
      }
      .block {
        overflow: auto;
      }
    `,
  ];

  @property() text = '';
  @property() server = '';

  protected override render(): TemplateResult {
    // Text that the user laid out stays as it was sent.
    const content = this.text.includes('\n') ? textView(this.text, { isJson: true }) : smartTextView(this.text);
    return html`<div class="bar">
        <b>Input</b>
        <span class="muted clip grow">${this.server && `to ${this.server}`}</span>
      </div>
      <div class="block" role="group" aria-label="Input" tabindex="0">${content}</div>`;
  }
}
