import { byRank, priorities } from '../../model/records/ranking.js';
import type { RecordSummary, Review } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { iso } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { LiveQuery } from './live-query.js';
import { byStart } from '../../model/records/judged.js';

/** An agent can make calls without end. Older unrated ones stay in the list of all calls. */
const MAX_UNRATED = 500;
/** How many earlier calls are checked, to tell whether any is not shown. */
const SAMPLED_CALLS = 20;

type Rated = RecordSummary & { review: Review };

/** A new call that began and ended between two updates needs no read, so its row shows in the same frame as its result. */
function quickCallOf(changes: Change[]): RecordSummary | undefined {
  const call = changes.at(-1)?.onlyCall;
  const isQuick = call && changes[0]?.isNew && changes.every(({ onlyCall }) => onlyCall?.id === call.id);
  return isQuick ? { id: call.id, first: call, latest: call } : undefined;
}

/** One tool's records, as Flagged, Unrated and Archived. */
export class ToolHistory extends LiveQuery {
  /** Of every server, since which of them belong here changes as servers come and go. */
  @tracked private sections: Record<'flagged' | 'unrated' | 'archived', RecordSummary[]> = {
    flagged: [],
    unrated: [],
    archived: [],
  };
  @tracked priorities = new Map<string, number>();
  /** Whether unrated calls from before this page was opened are left out. */
  @tracked hasEarlier = false;
  /** Unrated records are shown from this time on. */
  private since = this.core.openedAt;
  private records = new Map<string, RecordSummary>();

  constructor(
    core: Core,
    readonly toolName: string,
    /** Left out, the tool's records on every server are shown. */
    readonly server?: string,
    /** Only records that name the server are shown, and none for which it could stand in. */
    private readonly isStrict = false,
  ) {
    super(core);
  }

  get flagged(): RecordSummary[] {
    return this.ofThisServer(this.sections.flagged);
  }

  get unrated(): RecordSummary[] {
    return this.ofThisServer(this.sections.unrated);
  }

  get archived(): RecordSummary[] {
    return this.ofThisServer(this.sections.archived);
  }

  has(id: string): boolean {
    const record = this.records.get(id);
    return Boolean(record && this.ofThisServer([record]).length);
  }

  showEarlier(): Promise<void> {
    this.since = 0;
    return this.reload();
  }

  /** Every record that belongs in Unrated, also those past the ones shown. */
  async unratedIds(): Promise<string[]> {
    const records = this.ofThisServer(await this.readAll(Infinity));
    return records.filter(({ review }) => !review?.rating).map(({ id }) => id);
  }

  protected override concerns({ records }: Change): boolean {
    return records.size > 0;
  }

  protected async load(): Promise<void> {
    this.records = new Map((await this.readAll(MAX_UNRATED)).map((record) => [record.id, record]));
    this.sort();
    this.hasEarlier = await this.findEarlier();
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

  private async findEarlier(): Promise<boolean> {
    const { reader } = this.core;
    if (!this.since) return false;
    const { ids } = await reader.findCalls({ tool: this.toolName, to: iso(this.since) });
    const rows = this.ofThisServer(await reader.callRows(ids.slice(0, SAMPLED_CALLS)));
    return ids.length > SAMPLED_CALLS || rows.some(({ id }) => !this.records.has(id));
  }

  private async readAll(limit: number): Promise<RecordSummary[]> {
    const records = await this.core.reader.recordsOfTool(this.toolName, this.since, limit);
    return records.filter((record) => this.belongs(record));
  }

  /** A record that names no server, or one that is not known here, could be this one's. */
  private ofThisServer(records: RecordSummary[]): RecordSummary[] {
    const { server, toolName } = this;
    if (this.isStrict) return records.filter(({ first }) => first.server === server);
    const mayBeThis = (name: string): boolean =>
      serversOf(this.core)
        .candidates(name, [toolName])
        .some((candidate) => candidate.name === server);
    return records.filter(
      ({ first }) => !server || !first.server || first.server === server || mayBeThis(first.server),
    );
  }

  private belongs({ first, latest, review }: RecordSummary): boolean {
    if (first.toolName !== this.toolName) return false;
    return Boolean(review?.rating) || Math.max(latest.startedAt, review?.changedAt.rating ?? 0) >= this.since;
  }

  private sort(): void {
    const newestFirst = [...this.records.values()].sort((a, b) => byStart(b.first, a.first));
    const flagged = newestFirst.filter((record): record is Rated => record.review?.rating === 'bad');
    const unrated = newestFirst.filter(({ review }) => !review?.rating);
    for (const { id } of unrated.splice(MAX_UNRATED)) this.records.delete(id);
    flagged.sort((a, b) => byRank(a.review, b.review));
    this.sections = { flagged, unrated, archived: newestFirst.filter(({ review }) => review?.rating === 'good') };
    this.priorities = priorities(flagged.map(({ review }) => review));
  }
}
