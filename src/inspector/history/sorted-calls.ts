import type { CallFilter } from '../../model/calls/call-filter.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { PacedQuery } from './paced-query.js';
import type { CallSort } from './shared-filter.js';

/** The ids of the calls that pass a filter, by duration or tokens. */
export class SortedCalls extends PacedQuery {
  @tracked found?: { ids: string[]; shortfall?: string };

  constructor(
    core: Core,
    private readonly filter: CallFilter,
    private readonly sort: CallSort,
  ) {
    super(core);
  }

  protected async read(): Promise<void> {
    this.found = await (await import('./measures.js')).sortedIds(this.core, this.filter, this.sort);
  }
}
