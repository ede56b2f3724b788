import { html, type TemplateResult } from 'lit';
import { statusLabel } from '../../model/labels.js';
import type { Call, CallStatus } from '../../model/types.js';

export type DotKind = 'ok' | 'failed' | 'cancelled' | 'busy' | 'idle';

export function dot(kind: DotKind, label: string): TemplateResult {
  return html`<span class="dot ${kind}" role="img" aria-label=${label} data-tip=${label}></span>`;
}

const KINDS: Record<CallStatus, DotKind> = {
  queued: 'idle',
  running: 'busy',
  completed: 'ok',
  failed: 'failed',
  cancelled: 'cancelled',
};

export function statusDot(call: Pick<Call, 'status' | 'failure'>): TemplateResult {
  return dot(KINDS[call.status], statusLabel(call));
}
