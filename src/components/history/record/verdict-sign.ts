import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { verdictsOf } from '../../../inspector/verdicts/verdicts.js';
import type { RecordSummary } from '../../../model/types.js';
import { derived } from '../../../util/signals.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';

const WORDS = {
  same: ['unchanged', 'The rerun gave the same output'],
  volatile: ['unchanged', 'The rerun differs only in known noise'],
  unknown: ['unknown', 'The rerun differs, and nothing shows why'],
  checking: ['checking…', 'Control runs are under way'],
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
    const verdicts = this.use(verdictsOf);
    const brief = derived(() => verdicts.knownBrief(this.record));
    if (!brief) return nothing;
    const isChecking = derived(() => verdicts.isChecking(this.record.id, brief));
    const kind = isChecking ? 'checking' : brief.regressed ? 'regressed' : brief.change;
    const [word, help] = WORDS[kind];
    return html`<span class="verdict ${kind}" data-tip=${(kind === 'unknown' && brief.reason) || help || nothing}
      >${word}</span
    >`;
  }
}
