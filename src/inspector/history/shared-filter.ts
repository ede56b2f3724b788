import type { CallFilter, CallSort } from '../../model/calls/call-filter.js';
import { batch, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { workbenchOf } from '../workbench/workbench.js';

/** Another tag asks the lists of calls to change these parts of their filters. */
export interface FilterRequest {
  parts: CallFilter;
  /** The other parts are cleared. */
  isWhole?: boolean;
  sort?: CallSort;
  /** Set once a list has applied it. A list that appears later then ignores it. */
  isApplied?: boolean;
}

/** How the history, the sessions table and the statistics of one inspector follow each other. */
export class SharedFilter {
  /** The filter that was last set on any list. */
  @tracked latest: CallFilter;
  @tracked request?: FilterRequest;

  constructor(private readonly core: Core) {
    this.latest = { session: this.session };
  }

  /** The user's last pick, which lists show unless their host has set a filter. */
  get session(): string | undefined {
    return workbenchOf(this.core).session.value;
  }

  set session(id: string | undefined) {
    workbenchOf(this.core).session.value = id;
  }

  show(request: FilterRequest): void {
    batch(() => {
      this.request = request;
      this.latest = { ...(!request.isWhole && this.latest), ...request.parts };
      this.session = request.parts.session;
    });
  }
}

export const sharedFilterOf = service('sharedFilter', 'history', (core) => new SharedFilter(core));
