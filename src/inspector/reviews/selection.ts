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

  toggle(row: RecordSummary): void {
    const others = this.rows?.filter(({ latest }) => latest.id !== row.latest.id) ?? [];
    this.rows = this.has(row) ? others : [...others, row];
  }
}

export const selectionOf = service('selection', 'history', () => new RowSelection());
