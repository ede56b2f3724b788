import { byRank, priorities } from '../../model/records/ranking.js';
import { byStart } from '../../model/records/record.js';
import type { RecordSummary, Review } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { LiveQuery } from './live-query.js';

/** An agent can make calls without end. Older unrated ones stay in the list of all calls. */
const MAX_UNRATED = 500;

type Rated = RecordSummary & { review: Review };

/** A new call that began and ended with nothing in between needs no read, so its row shares a frame with its result. */
function quickCallOf([start, end, ...others]: Change[]): RecordSummary | undefined {
  const call = end?.onlyCall;
  const isQuick = call && !call.rerunOf && !others.length && start?.started && start.onlyCall?.id === call.id;
  return isQuick ? { id: call.id, first: call, latest: call } : undefined;
}

/** One tool's records, as Flagged, Unrated and Archived. */
export class ToolHistory extends LiveQuery {
  @tracked flagged: RecordSummary[] = [];
  @tracked unrated: RecordSummary[] = [];
  @tracked archived: RecordSummary[] = [];
  @tracked priorities = new Map<string, number>();
  private records = new Map<string, RecordSummary>();

  constructor(
    core: Core,
    readonly toolName: string,
    /** Left out, the tool's records on every server are shown. */
    readonly server?: string,
  ) {
    super(core);
  }

  has(id: string): boolean {
    return this.records.has(id);
  }

  /** Every record that belongs in Unrated, also those past the ones shown. */
  async unratedIds(): Promise<string[]> {
    const records = await this.readAll(Infinity);
    return records.filter(({ review }) => !review?.rating).map(({ id }) => id);
  }

  protected concerns({ records }: Change): boolean {
    return records.size > 0;
  }

  protected async load(): Promise<void> {
    this.records = new Map((await this.readAll(MAX_UNRATED)).map((record) => [record.id, record]));
    this.sort();
  }

  protected override async apply(changes: Change[]): Promise<void> {
    const ids = [...new Set(changes.flatMap(({ records }) => [...records]))];
    if (ids.length > MAX_UNRATED) return this.load();
    const quick = quickCallOf(changes);
    const changed = quick ? [quick] : await this.core.reader.summaries(ids);
    for (const id of ids) this.records.delete(id);
    for (const record of changed) if (this.belongs(record)) this.records.set(record.id, record);
    this.sort();
  }

  private async readAll(limit: number): Promise<RecordSummary[]> {
    const records = await this.core.reader.recordsOfTool(this.toolName, this.core.openedAt, limit);
    return records.filter((record) => this.belongs(record));
  }

  private belongs({ first, latest, review }: RecordSummary): boolean {
    // A record that names no server came from a minimal file, and could be any server's.
    if (first.toolName !== this.toolName || (this.server && first.server && first.server !== this.server)) return false;
    return Boolean(review?.rating) || Math.max(latest.startedAt, review?.changedAt.rating ?? 0) >= this.core.openedAt;
  }

  private sort(): void {
    const newestFirst = [...this.records.values()].sort((a, b) => byStart(b.first, a.first));
    const flagged = newestFirst.filter((record): record is Rated => record.review?.rating === 'bad');
    const unrated = newestFirst.filter(({ review }) => !review?.rating);
    for (const { id } of unrated.splice(MAX_UNRATED)) this.records.delete(id);
    this.flagged = flagged.sort((a, b) => byRank(a.review, b.review));
    this.unrated = unrated;
    this.archived = newestFirst.filter(({ review }) => review?.rating === 'good');
    this.priorities = priorities(flagged.map(({ review }) => review));
  }
}
