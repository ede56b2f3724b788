import type { CallFilter } from '../../model/calls/call-filter.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { ThrottledQuery } from './throttled-query.js';
import type { CallSort } from './shared-filter.js';
import { loadMetrics } from './metrics.js';

/** The ids of the calls that pass a filter, by duration or tokens. */
export class SortedCalls extends ThrottledQuery {
  @tracked found?: { ids: string[]; shortfall?: string };

  constructor(
    core: Core,
    private readonly filter: CallFilter,
    private readonly sort: CallSort,
  ) {
    super(core);
  }

  protected async read(): Promise<void> {
    const { by, isAscending } = this.sort;
    const { calls, shortfall } = await loadMetrics(this.core, this.filter);
    calls.sort((a, b) => (isAscending ? a[by] - b[by] : b[by] - a[by]));
    this.found = { ids: calls.map(({ id }) => id), shortfall };
  }
}
