import type { RecordSummary } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { LiveQuery } from './live-query.js';

/** One call's row, by its id. */
export class CallLookup extends LiveQuery {
  @tracked row?: RecordSummary;

  constructor(
    core: Core,
    private readonly id: string,
  ) {
    super(core);
  }

  protected concerns({ calls }: Change): boolean {
    return calls.has(this.id);
  }

  protected async load(): Promise<void> {
    [this.row] = await this.core.reader.callRows([this.id]);
  }
}
