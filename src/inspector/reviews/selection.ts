import type { RecordSummary } from '../../model/types.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';

/** The rows that the user has picked to save as one test, from any tool's history. */
class RowSelection {
  /** Undefined while rows cannot be picked. */
  @tracked rows?: RecordSummary[];

  has({ latest }: RecordSummary): boolean {
    return this.rows?.some((row) => row.latest.id === latest.id) ?? false;
  }

  /** Picks the rows from the one that was picked last to this one. @param list The rows of its list, in order. */
  extendTo(row: RecordSummary, list: RecordSummary[]): void {
    const indexOf = (one?: RecordSummary): number => list.findIndex(({ latest }) => latest.id === one?.latest.id);
    const [from, to] = [indexOf(this.rows?.at(-1)), indexOf(row)];
    const range = from < 0 ? [row] : list.slice(Math.min(from, to), Math.max(from, to) + 1);
    this.rows = [...(this.rows ?? []), ...range.filter((one) => !this.has(one))];
  }

  toggle(row: RecordSummary): void {
    const others = this.rows?.filter(({ latest }) => latest.id !== row.latest.id) ?? [];
    this.rows = this.has(row) ? others : [...others, row];
  }
}

export const selectionOf = service('selection', 'history', () => new RowSelection());
