import { bySort, type CallFilter, type CallSort } from '../../model/calls/call-filter.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { ThrottledQuery } from './throttled-query.js';
import { loadMetrics } from './metrics.js';

/** The ids of the calls that pass a filter, by duration or tokens. */
export class SortedCalls extends ThrottledQuery {
  /** Without `ids`, a source sorts them, and a `CallFeed` pages through them. */
  @tracked found?: { ids?: string[]; shortfall?: string };

  constructor(
    core: Core,
    private readonly filter: CallFilter,
    private readonly sort: CallSort,
  ) {
    super(core);
  }

  protected async read(): Promise<void> {
    if (await this.core.source?.reader.sorts(this.filter, this.sort)) return void (this.found = {});
    const { calls, shortfall } = await loadMetrics(this.core, this.filter);
    this.found = { ids: calls.sort(bySort(this.sort)).map(({ id }) => id), shortfall };
  }
}
