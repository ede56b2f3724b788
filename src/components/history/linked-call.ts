import { html } from 'lit';
import { property } from 'lit/decorators.js';
import { OneCall } from '../../inspector/history/one-call.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { banner } from '../widgets/notices.js';
import './record/record-row.js';
import type { RowLayout } from './record/record-row.js';

/** A selected call that the list lacks: a filter hides it, or a source has not been read that far. Private. */
@customElement('mcpi-linked-call')
export class LinkedCall extends InspectorElement {
  @property({ attribute: false }) callId = '';
  @property({ attribute: false }) layout?: RowLayout;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): unknown {
    const lookup = this.query(OneCall, this.callId);
    const { row, isLoaded, error } = lookup;
    if (error) return cannotRead('the selected call', error, () => lookup.reload());
    if (!isLoaded) return html`<p class="empty loading">Loading the selected call…</p>`;
    if (!row || (this.scope && row.latest.server !== this.scope)) {
      return banner('warning', `There is no call "${this.callId}". It may have been deleted.`);
    }
    return html`${banner('info', 'The selected call, which is not among those below.')}
      <div role="list" aria-label="Selected call">
        <mcpi-record-row data-id=${this.callId} .record=${row} .layout=${this.layout} .open=${true}></mcpi-record-row>
      </div>`;
  }
}
