import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { customElement } from '../../base/define.js';
import { download } from '../../base/files.js';
import { RestrictedElement } from '../../base/restricted-element.js';
import { icon } from '../icons.js';

/** A button that saves a part of a result, where the host allows exporting. Private. */
@customElement('mcpi-download')
export class Download extends RestrictedElement {
  @property({ attribute: false }) fileName = '';
  @property({ attribute: false }) content: () => Blob | string = String;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): unknown {
    if (!this.allows('export')) return nothing;
    return html`<button @click=${() => download(this.fileName, this.content())}>${icon('download')} Download</button>`;
  }
}

export function downloadButton(fileName: string, content: () => Blob | string): TemplateResult {
  return html`<mcpi-download .fileName=${fileName} .content=${content}></mcpi-download>`;
}
