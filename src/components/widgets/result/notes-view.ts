import { html, nothing, type TemplateResult } from 'lit';
import type { CallNotes } from '../../../model/types.js';
import { caption } from './blocks.js';
import { textView } from './code.js';

/** Shown below a result: its warning, and the server's logs, which are open when the call failed. */
export function notesView({ warning, logs }: CallNotes, hasFailed: boolean): TemplateResult {
  return html`${warning ? html`<div class="block">${caption('Warning')}${textView(warning)}</div>` : nothing}
  ${
    logs
      ? html`<details class="block" ?open=${hasFailed}>
          <summary class="caption muted">Server logs</summary>
          ${textView(logs)}
        </details>`
      : nothing
  }`;
}
