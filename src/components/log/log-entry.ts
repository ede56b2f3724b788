import { html, nothing, type TemplateResult } from 'lit';
import type { LogEntry } from '../../inspector/log/message-log.js';
import { byteLength } from '../../util/bytes.js';
import { formatSize, formatTime, iso, oneLine } from '../../util/format.js';
import { smartTextView } from '../widgets/result/code.js';
import { icon, iconButton } from '../widgets/icons.js';

/** Leaves out the JSON-RPC envelope, which the title shows already. */
function gist({ title, text }: LogEntry): string {
  if (!title) return oneLine(text, 200);
  const start = text.slice(0, 400).search(/"(params|result|error)":/);
  if (start < 0) return '';
  const body = oneLine(text.slice(text.indexOf(':', start) + 1), 200);
  return body.replace(/(,"jsonrpc":"2\.0"|,"id":[\w"-]+)*}$/, '');
}

export function entryRow(entry: LogEntry, timeZone: string | undefined): TemplateResult {
  const { time, server, kind, title, isError } = entry;
  return html`<span class="muted">${formatTime(time, timeZone)}</span>
    <span class="server clip muted">${server}</span>
    <span class="kind ${isError ? 'faulty' : 'muted'}">${kind}</span>
    ${isError ? html`<span class="faulty" role="img" aria-label="Error">${icon('warning')}</span>` : nothing}
    <span class="clip grow">${title} <span class=${title ? 'muted' : ''}>${gist(entry)}</span></span>`;
}

export function entryDetail(entry: LogEntry, copy: (() => void) | undefined, close: () => void): TemplateResult {
  const { id, time, server, callId, kind, title, text, size } = entry;
  const kept = byteLength(text);
  const extent = kept < size ? `first ${formatSize(kept)} of ${formatSize(size)}` : formatSize(size);
  return html`<section
    aria-label="Log entry"
    tabindex="0"
    @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && close()}
  >
    <div class="bar">
      <b class="clip grow">${kind} ${title}</b>
      ${copy ? iconButton('copy', 'Copy entry', copy) : nothing} ${iconButton('close', 'Close entry', close)}
    </div>
    <div class="text">
      <p class="mono muted">
        ${[id, server, callId && `call ${callId}`, iso(time), extent].filter(Boolean).join(' · ')}
      </p>
      ${smartTextView(text)}
    </div>
  </section>`;
}
