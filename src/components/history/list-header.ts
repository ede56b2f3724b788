import { html, nothing, type TemplateResult } from 'lit';
import type { ListState } from '../../inspector/history/list-state.js';
import type { CallSort } from '../../model/calls/call-filter.js';
import { icon } from '../widgets/icons.js';
import { classOf, type Column } from './columns.js';

const SORTS: Partial<Record<string, CallSort['by']>> = { duration: 'durationMs', tokens: 'tokens' };

/** The names of the columns. A press sorts by one with the largest first, then the smallest, then by time again. */
export function listHeader(columns: Column[], state: ListState): TemplateResult {
  const cell = (column: Column): TemplateResult => {
    const by = column.render ? undefined : SORTS[column.id];
    if (!by) return html`<span class="clip ${classOf(column)}">${column.title}</span>`;
    const sort = state.sort?.by === by ? state.sort : undefined;
    const isAscending = sort?.order === 'asc';
    const next: CallSort | undefined = isAscending ? undefined : { by, order: sort ? 'asc' : 'desc' };
    return html`<button
      class="sort ${classOf(column)} ${isAscending ? 'up' : ''}"
      aria-label="Sort by ${column.id}"
      aria-pressed=${Boolean(sort)}
      aria-description=${sort ? `${isAscending ? 'Smallest' : 'Largest'} first` : nothing}
      @click=${() => state.order(next)}
    >
      ${sort ? icon('chevron') : nothing}${column.title}
    </button>`;
  };
  return html`<div class="line header">${columns.map(cell)}</div>`;
}
