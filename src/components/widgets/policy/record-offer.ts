import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { rerunsOf } from '../../../inspector/policy/reruns.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import type { RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { cannotRead } from '../cannot-read.js';
import './policy-offer.js';

/** The policy entries that would let a record be rerun without the user. Private. */
@customElement('mcpi-record-offer')
export class RecordOffer extends InspectorElement {
  @property({ attribute: false }) record!: RecordSummary;

  private readonly input = new Task(this, {
    args: () => [this.record.id],
    task: () => this.use(rerunsOf).inputOf(this.record),
  });

  protected override render(): unknown {
    const { record } = this;
    return this.input.render({
      complete: (input) => {
        const call = this.use(rerunsOf).callOf(record, input);
        // An entry for a server that is not connected would allow nothing.
        return this.use(serversOf).forCall(record.first)
          ? keyed(record.id, html`<mcpi-policy-offer .call=${call}></mcpi-policy-offer>`)
          : nothing;
      },
      error: (error) => cannotRead('this call', messageOf(error), () => this.input.run()),
    });
  }
}
