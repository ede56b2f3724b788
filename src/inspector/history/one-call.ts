import { buildCall } from '../../model/calls/call.js';
import { readImportedCall } from '../../model/calls/imported-call.js';
import { NO_REVIEW } from '../../model/records/review.js';
import type { Call, CallWithBody, RecordSummary } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { LiveQuery } from './live-query.js';

/** One call of the history, and its review. */
export class OneCall extends LiveQuery {
  /** Its record, with this call in the place of the latest. */
  @tracked row?: RecordSummary;
  /** Its record as it is now. */
  @tracked summary?: RecordSummary;

  constructor(
    core: Core,
    private readonly id: string,
  ) {
    super(core);
  }

  /** The record's latest answer, if that is another call. A rating is about that one. */
  get newer(): Call | undefined {
    return this.summary?.latest.id === this.id ? undefined : this.summary?.latest;
  }

  protected override concerns({ deletions, calls, records }: Change): boolean {
    return Boolean(deletions) || calls.has(this.id) || records.has(this.row?.id ?? this.id);
  }

  /** A source's backend is not asked again for an edit that was made here. */
  protected override apply(): Promise<void> {
    return this.read();
  }

  protected async load(): Promise<void> {
    await this.core.source?.refresh(this.id);
    await this.read();
  }

  private async read(): Promise<void> {
    const { reader } = this.core;
    const [own] = await reader.summaries([this.id]);
    // Most records have one call, and then one read gives both.
    const isAlone = own?.latest.id === this.id && !own.latest.rerunOf;
    const [row] = isAlone ? [own] : await reader.callRows([this.id]);
    const [summary] = isAlone ? [own] : row ? await reader.summaries([row.id]) : [];
    this.row = row;
    this.summary = summary;
  }
}

/** A call that a host passes in. Neither it nor its review is stored. */
export class GivenCall {
  @tracked review = NO_REVIEW;
  private last?: { entry: unknown; result: CallWithBody; said: string };

  constructor(private readonly core: Core) {}

  /** Throws an error that names the faulty field. The user's review stays until the host passes another. */
  read(entry: unknown): CallWithBody {
    if (this.last && this.last.entry === entry) return this.last.result;
    const { start, end, review } = readImportedCall(entry, 'call');
    const said = JSON.stringify([start.id, review]);
    if (said !== this.last?.said) this.review = review ?? NO_REVIEW;
    this.last = { entry, said, result: buildCall(start, end, this.core.countTokens) };
    return this.last.result;
  }
}
