import { html, type TemplateResult } from 'lit';
import type { Undoable } from '../../inspector/history/undoable.js';
import { plural } from '../../util/format.js';
import { banner } from '../widgets/notices.js';

/** Every list on the page hears of a deletion, but only the one where it was made, in `root`, offers the undo. */
export function undoBanners(undoable: Undoable[], root: Node, undo: (deletion: Undoable) => void): TemplateResult {
  const view = (deletion: Undoable): TemplateResult =>
    banner(
      'info',
      html`Deleted ${plural(deletion.ids.length, 'record')}. <button @click=${() => undo(deletion)}>Undo</button>`,
    );
  return html`<div class="undo">${undoable.filter(({ origin }) => origin === root).map(view)}</div>`;
}
