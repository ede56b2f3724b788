import { html, type TemplateResult } from 'lit';
import type { Undoable } from '../../inspector/reviews/reviewing.js';
import { banner } from '../widgets/notices.js';

/** Every view on the page hears of an action, but only the one where it was taken, in `root`, offers the undo. */
export function undoBanners(undoable: Undoable[], root: Node, undo: (action: Undoable) => void): TemplateResult {
  const view = (action: Undoable): TemplateResult =>
    banner('info', html`${action.text} <button @click=${() => undo(action)}>Undo</button>`);
  return html`<div class="undo">${undoable.filter(({ origin }) => origin === root).map(view)}</div>`;
}
