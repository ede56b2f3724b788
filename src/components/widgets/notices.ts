import { html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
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

/**
 * A question in the page's flow, since `confirm()` does not work in a VS Code webview.
 * The safe answer takes the focus, and Escape gives it.
 */
export function question(text: unknown, yes: string, answer: (confirmed: boolean) => void): TemplateResult {
  const onKey = (event: KeyboardEvent): void => void (event.key === 'Escape' && answer(false));
  return html`<div class="banner warning" role="alertdialog" aria-labelledby="question" @keydown=${onKey}>
    ${icon('warning')}
    <div class="grow" id="question">${text}</div>
    <button class="danger" @click=${() => answer(true)}>${yes}</button>
    <button ${ref(focusOnce)} @click=${() => answer(false)}>Cancel</button>
  </div>`;
}

function focusOnce(element: Element | undefined): void {
  queueMicrotask(() => (element as HTMLElement | undefined)?.focus());
}
