import { html, nothing, type TemplateResult } from 'lit';
import type { ListState } from '../../inspector/history/list-state.js';
import type { CallSort } from '../../inspector/history/shared-filter.js';
import { icon } from '../widgets/icons.js';
import { classOf, type Column, labelOf } from './columns.js';

const SORTS: Partial<Record<Column, CallSort['by']>> = { duration: 'durationMs', tokens: 'tokens' };

/** The names of the columns. A press sorts by one with the largest first, then the smallest, then by time again. */
export function listHeader(columns: Column[], state: ListState): TemplateResult {
  const cell = (column: Column): TemplateResult => {
    const by = SORTS[column];
    if (!by) return html`<span class="clip ${classOf(column)}">${labelOf(column)}</span>`;
    const sort = state.sort?.by === by ? state.sort : undefined;
    const next = sort?.isAscending ? undefined : { by, isAscending: Boolean(sort) };
    return html`<button
      class="sort ${classOf(column)} ${sort?.isAscending ? 'up' : ''}"
      aria-label="Sort by ${column}"
      aria-pressed=${Boolean(sort)}
      aria-description=${sort ? `${sort.isAscending ? 'Smallest' : 'Largest'} first` : nothing}
      @click=${() => state.order(next)}
    >
      ${sort ? icon('chevron') : nothing}${labelOf(column)}
    </button>`;
  };
  return html`<div class="line header">${columns.map(cell)}</div>`;
}
