import { buildCall } from '../../model/calls/call.js';
import { readImportedCall } from '../../model/calls/imported-call.js';
import type { CallWithBody, HostReview, RecordSummary } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { LiveQuery } from './live-query.js';

/** One call of the history, and its review. */
export class StoredCall extends LiveQuery {
  /** Its record, with this call in the place of the latest. */
  @tracked row?: RecordSummary;

  constructor(
    core: Core,
    private readonly id: string,
  ) {
    super(core);
  }

  protected concerns({ everything, deletions, calls, records }: Change): boolean {
    return Boolean(everything || deletions) || calls.has(this.id) || records.has(this.row?.id ?? this.id);
  }

  protected async load(): Promise<void> {
    [this.row] = await this.core.reader.callRows([this.id]);
  }
}

const NO_REVIEW: HostReview = { rating: null, comment: '' };

/** A call that a host hands over. It and its review reach no store. */
export class GivenCall {
  @tracked review = NO_REVIEW;
  private last?: { entry: unknown; result: CallWithBody; said: string };

  constructor(private readonly core: Core) {}

  /** Throws an error that names the faulty field. What the user said stays until the host says something new. */
  read(entry: unknown): CallWithBody {
    if (this.last && this.last.entry === entry) return this.last.result;
    const { start, end, review } = readImportedCall(entry, 'call');
    const said = JSON.stringify([start.id, review]);
    if (said !== this.last?.said) this.review = review ?? NO_REVIEW;
    this.last = { entry, said, result: buildCall(start, end, this.core.countTokens) };
    return this.last.result;
  }
}
