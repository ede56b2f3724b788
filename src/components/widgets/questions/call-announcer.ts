import { html, type TemplateResult } from 'lit';
import { type ActiveCall, activeCallsOf } from '../../../inspector/calls/active-calls.js';
import { formatDuration } from '../../../util/format.js';
import { statusLabel } from '../../../model/labels.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';

function news({ tool, status, result }: ActiveCall): string {
  if (result) return `${tool.name}: ${statusLabel(result.call)} after ${formatDuration(result.call.durationMs ?? 0)}`;
  return `${tool.name}: ${status === 'ended' ? 'not sent' : status}`;
}

/** A quick call's start is not announced, since its end would interrupt that. */
const statusToAnnounce = ({ status, isSlow }: ActiveCall): ActiveCall['status'] | undefined =>
  isSlow || status === 'ended' ? status : undefined;

/** Tells a screen reader of each call that starts or ends, but not of its progress. Private. */
@customElement('mcpi-call-announcer')
export class CallAnnouncer extends InspectorElement {
  static override styles = baseStyles;

  private readonly told = new Map<ActiveCall, ActiveCall['status'] | undefined>();
  private text = '';

  protected override willUpdate(): void {
    const calls = new Set([...this.told.keys(), ...this.use(activeCallsOf).active]);
    const changed = [...calls].filter((call) => this.told.get(call) !== statusToAnnounce(call));
    for (const call of calls) {
      if (call.status === 'ended') this.told.delete(call);
      else this.told.set(call, statusToAnnounce(call));
    }
    if (changed.length) this.text = changed.map(news).join('. ');
  }

  protected override render(): TemplateResult {
    return html`<p class="unseen" role="status">${this.text}</p>`;
  }
}
