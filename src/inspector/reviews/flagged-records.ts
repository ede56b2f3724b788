import { hasEnded } from '../../model/calls/outcome.js';
import { type Change as Verdict, isOther } from '../../model/compare/difference.js';
import { priorities } from '../../model/records/ranking.js';
import type { RecordSummary, Review } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { LiveQuery } from '../history/live-query.js';
import type { Verdicts } from '../verdicts/verdicts.js';
import { compare } from '../../util/compare.js';
import { baselineIdOf } from '../../model/records/judged.js';
import { features } from '../../features.js';

type Rated = RecordSummary & { review: Review };

const isRerun = (record: RecordSummary): boolean => record.latest.id !== baselineIdOf(record);

/** The open bugs of every tool: flagged records, and archived ones that have regressed or may have. */
class FlaggedRecords extends LiveQuery {
  /** In the order that the agent reads them: by priority, then age. */
  @tracked flagged: RecordSummary[] = [];
  /** Also those whose verdict is `unknown`, which would otherwise go unseen. */
  @tracked regressed: RecordSummary[] = [];
  @tracked priorities = new Map<string, number>();
  /** Loaded once a flag has been rerun. */
  @tracked private loadedVerdicts?: Verdicts;
  private readonly rated = new Map<string, RecordSummary>();

  /** A source has more flags than these. */
  get hasMore(): boolean {
    return this.core.source?.reader.hasMoreFlags ?? false;
  }

  /** The flagged and the regressed records, of one server if it is given. */
  on(server: string | undefined): [RecordSummary[], RecordSummary[]] {
    const isThere = ({ first }: RecordSummary): boolean => !server || first.server === server;
    return [this.flagged.filter(isThere), this.regressed.filter(isThere)];
  }

  /** For a render, which is repeated once that is known. */
  changeOf(record: RecordSummary): Verdict | undefined {
    return isRerun(record) ? this.loadedVerdicts?.knownBrief(record)?.change : undefined;
  }

  /** A record that names no server could be any server's. */
  countOf(server: string, toolName: string): number {
    return this.flagged.filter(({ first }) => first.toolName === toolName && (first.server || server) === server)
      .length;
  }

  /** Whether a record's answer has changed since it was rated. For a render, which is repeated once that is known. */
  hasChanged(id: string): boolean {
    if (this.regressed.some((record) => record.id === id)) return true;
    const flag = this.flagged.find((record) => record.id === id);
    return flag !== undefined && isRerun(flag) && isOther(this.loadedVerdicts?.knownBrief(flag));
  }

  protected override concerns({ rated, ratedCall, reviewed, deletions, records }: Change): boolean {
    if (rated || ratedCall || reviewed || deletions) return true;
    // While it loads, it cannot tell which records are rated.
    return [...records].some((id) => !this.isLoaded || this.rated.has(id));
  }

  protected async load(): Promise<void> {
    const { reader } = this.core;
    const records = await Promise.all([reader.flagged(), reader.rerunArchived()]);
    this.rated.clear();
    await this.take(records.flat());
  }

  protected override async apply(changes: Change[]): Promise<void> {
    const ids = [...new Set(changes.flatMap(({ records }) => [...records]))];
    const records = await this.core.reader.summaries(ids);
    for (const id of ids) this.rated.delete(id);
    await this.take(records);
  }

  private async take(records: RecordSummary[]): Promise<void> {
    for (const record of records) if (record.review?.rating) this.rated.set(record.id, record);
    const rated = [...this.rated.values()] as Rated[];
    const flagged = rated.filter(({ review }) => review.rating === 'bad');
    const priority = (this.priorities = priorities(flagged.map(({ review }) => review)));
    this.flagged = flagged.sort(
      (a, b) =>
        compare(priority.get(a.id), priority.get(b.id)) ||
        compare(a.review.createdAt, b.review.createdAt) ||
        compare(a.id, b.id),
    );
    if (rated.some(isRerun)) this.loadedVerdicts ??= await this.verdicts();
    const regressed: RecordSummary[] = [];
    for (const record of rated) if (await this.hasRegressed(record)) regressed.push(record);
    this.regressed = regressed.sort((a, b) => a.first.startedAt - b.first.startedAt);
  }

  private async hasRegressed(record: Rated): Promise<boolean> {
    const { id, latest, review } = record;
    if (review.rating !== 'good' || !isRerun(record)) return false;
    const verdicts = await this.verdicts();
    const brief = hasEnded(latest) ? await verdicts.briefOn(record) : undefined;
    // It stays as it was until the verdict is settled.
    if (!hasEnded(latest) || verdicts.isChecking(id, brief)) return this.regressed.some((other) => other.id === id);
    return isOther(brief);
  }

  private async verdicts(): Promise<Verdicts> {
    return (await features.verdicts()).verdictsOf(this.core);
  }
}

export const flaggedRecordsOf = service('flaggedRecords', 'history', (core) => new FlaggedRecords(core));
