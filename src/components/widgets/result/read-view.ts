import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { buildCall } from '../../../model/calls/call.js';
import type { CallWithBody } from '../../../model/types.js';
import { newId } from '../../../util/ids.js';
import './result.js';

/** A resource's `contents` or a prompt's `messages` in the result viewer, as a call of no tool that is never stored. */
export function readView(heading: string, key: 'contents' | 'messages', items: unknown[]): unknown {
  const start = { id: newId(), server: '', toolName: '', input: '', startedAt: Date.now() };
  const asCall = (): CallWithBody =>
    buildCall(start, { status: 'completed', result: { [key]: items }, durationMs: null });
  return html`<mcpi-result heading=${heading} .result=${guard([items], asCall)}></mcpi-result>`;
}
