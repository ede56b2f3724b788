import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { verdictsOf } from '../../../inspector/reviews/verdicts.js';
import type { RecordSummary } from '../../../model/types.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';

const WORDS = {
  same: ['unchanged', 'The rerun gave the same output'],
  volatile: ['unchanged', 'The rerun differs only in UUIDs, times and ignored fields'],
  changed: ['changed', 'The rerun gave another output'],
  regressed: ['regressed', 'The rerun differs from the output that was judged good'],
};

/** A row's verdict, in a word. Private. */
@customElement('mcpi-verdict-sign')
export class VerdictSign extends InspectorElement {
  @property({ attribute: false }) record!: RecordSummary;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): unknown {
    const brief = this.use(verdictsOf).knownBrief(this.record);
    if (!brief) return nothing;
    const [word, help] = WORDS[brief.regressed ? 'regressed' : brief.change];
    return html`<span class="verdict ${word}" data-tip=${help ?? nothing}>${word}</span>`;
  }
}
