import { html, nothing, type TemplateResult } from 'lit';
import { icon, iconButton } from './icons.js';

/** An inline message. Errors interrupt a screen reader; the others wait their turn. */
export function banner(tone: 'error' | 'warning' | 'info', content: unknown, dismiss?: () => void): TemplateResult {
  return html`<div class="banner ${tone}" role=${tone === 'error' ? 'alert' : 'status'}>
    ${icon(tone === 'info' ? 'info' : 'warning')}
    <div class="grow">${content}</div>
    ${dismiss ? iconButton('close', 'Dismiss', dismiss) : nothing}
  </div>`;
}

/** An empty state. It should say what to do next. */
export function empty(content: unknown): TemplateResult {
  return html`<p class="empty">${content}</p>`;
}

/** The empty state of a list, which a host can replace. */
export function emptyList(content?: unknown): TemplateResult {
  return html`<div class="empty"><slot name="empty">${content}</slot></div>`;
}

/** For a tag whose list is in a private element: that element's child, which fills its `emptyList()`. */
export function emptySlot(content: unknown): TemplateResult {
  return html`<slot name="empty" slot="empty">${content}</slot>`;
}

/** In place of a figure that a host did not give. */
export const notRecorded = html`<span role="img" aria-label="Not recorded" title="Not recorded">–</span>`;
