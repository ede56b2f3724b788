import type { RecordSummary } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { LiveQuery } from '../history/live-query.js';

/** One record's review and latest call. */
export class OneRecord extends LiveQuery {
  @tracked summary?: RecordSummary;
  /** The store was read, and lacks it. */
  @tracked hasNone = false;

  constructor(
    core: Core,
    private readonly id: string,
  ) {
    super(core);
  }

  protected concerns({ records, everything }: Change): boolean {
    return Boolean(everything) || records.has(this.id);
  }

  protected async load(): Promise<void> {
    const [summary] = await this.core.reader.summaries([this.id]);
    this.summary = summary;
    this.hasNone = !summary;
  }
}
