import { html, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { icon } from './icons.js';

/**
 * A question in the page's flow, since `confirm()` does not work in a VS Code webview.
 * The safe answer takes the focus, and Escape gives it.
 */
export function confirmation(text: unknown, yes: string, answer: (confirmed: boolean) => void): TemplateResult {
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
