import type { Change as OutputChange } from '../../model/compare/difference.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';
import { looksLikeTiming } from '../../model/compare/timings.js';
import { judging, type Verdict } from '../../model/compare/verdict.js';
import { outputOfCall } from '../../model/records/record.js';
import type { InspectorRecord, RecordSummary } from '../../model/types.js';
import type { Change } from '../../store/reader.js';
import { Revision, tracked } from '../../util/signals.js';
import { finishInSlices } from '../../util/work.js';
import { service } from '../service.js';
import { LiveQuery } from '../history/live-query.js';
import { byStart, baselineIdOf } from '../../model/records/judged.js';
import { BoundedMap } from '../../util/bounded-map.js';

/** A whole verdict holds on to both outputs, so few are kept. */
const KEPT_VERDICTS = 12;
const KEPT_BRIEFS = 5000;

/** As much of a verdict as a row shows. */
export interface Brief {
  change: OutputChange;
  regressed: boolean;
  /** Set when all that changed is this field, and it looks like a timing. */
  timing?: string;
}

function briefOf({ change, regressed, differences, total }: Verdict): Brief {
  const [first] = differences;
  const isTiming =
    total === differences.length && differences.every((it) => it.field === first?.field && looksLikeTiming(it));
  return { change, regressed, timing: isTiming ? first?.field : undefined };
}

/** Compares the outputs of records, and keeps the fields that the user ignores. */
export class Verdicts extends LiveQuery {
  @tracked ignored: IgnoredFields = new Map();
  private readonly verdicts = new BoundedMap<string, Promise<Verdict | undefined>>(KEPT_VERDICTS);
  private readonly briefs = new BoundedMap<string, Brief | undefined>(KEPT_BRIEFS);
  private readonly briefed = new Revision();
  private queue: Promise<unknown> = Promise.resolve();

  ignore(toolName: string, field: string, isIgnored: boolean): Promise<void> {
    return this.core.store.ignoreField({ toolName, field, isIgnored });
  }

  /** Differs whenever the verdict may. A view that reads it renders again when a field is ignored. */
  keyOf(record: RecordSummary, ignored = this.ignored): string {
    const { first, latest, review } = record;
    return JSON.stringify([
      baselineIdOf(record),
      latest.id,
      latest.status,
      review?.rating,
      ignored.get(first.toolName),
    ]);
  }

  /** Undefined for a record that was never rerun, and when either call gave no answer. */
  async verdictOn(record: RecordSummary): Promise<Verdict | undefined> {
    return this.compareOnce(record, await this.core.reader.ignoredFields());
  }

  async briefOn(record: RecordSummary): Promise<Brief | undefined> {
    const ignored = await this.core.reader.ignoredFields();
    const known = this.briefs.get(this.keyOf(record, ignored));
    const verdict = known ? undefined : await this.compareOnce(record, ignored);
    return verdict ? briefOf(verdict) : known;
  }

  /** For a render, which is repeated once the answer is known. */
  knownBrief(record: RecordSummary): Brief | undefined {
    this.briefed.read();
    if (!this.isLoaded) return undefined;
    const key = this.keyOf(record);
    if (!this.briefs.has(key)) {
      this.briefs.set(key, undefined);
      this.compareOnce(record, this.ignored).catch(this.core.report);
    }
    return this.briefs.get(key);
  }

  /** Adds `change` to a record, and to one that regressed, the output that was judged good. */
  async withVerdict(record: InspectorRecord): Promise<InspectorRecord> {
    const [summary] = await this.core.reader.callRows([record.runId ?? record.id]);
    const verdict = summary && (await this.verdictOn(summary));
    if (!verdict) return record;
    const { change, regressed, before } = verdict;
    return { ...record, change, ...(regressed && { regressed, good: outputOfCall(before) }) };
  }

  protected override concerns({ ignored }: Change): boolean {
    return ignored === true;
  }

  protected async load(): Promise<void> {
    this.ignored = await this.core.reader.ignoredFields();
  }

  /** One at a time, so that a long list does not load all its outputs at once. */
  private compareOnce(record: RecordSummary, ignored: IgnoredFields): Promise<Verdict | undefined> {
    const key = this.keyOf(record, ignored);
    const known = this.verdicts.get(key);
    if (known) return known;
    const pending = this.queue.then(async () => {
      const verdict = await this.compare(record, ignored.get(record.first.toolName));
      this.briefs.set(key, verdict && briefOf(verdict));
      this.briefed.changed();
      return verdict;
    });
    // The caller hears of a failure. It is forgotten here, so that the next request tries again.
    this.queue = pending.catch(() => this.verdicts.delete(key));
    this.verdicts.set(key, pending);
    return pending;
  }

  private async compare(record: RecordSummary, ignored?: readonly string[]): Promise<Verdict | undefined> {
    const { id, latest, review } = record;
    if (latest.id === id) return undefined;
    const baselineId = baselineIdOf(record);
    const calls = await this.core.reader.callsWithBodies([...new Set([baselineId, latest.id])]);
    const [before, after] = [baselineId, latest.id].map((wanted) => calls.find(({ call }) => call.id === wanted));
    // A rerun from before the rating, which the list of all calls still shows, has not regressed from it.
    if (baselineId !== id && before && after && byStart(before.call, after.call) > 0)
      return this.compare({ ...record, review: undefined }, ignored);
    return after && finishInSlices(judging(before, after, review?.rating ?? null, ignored));
  }
}

export const verdictsOf = service('verdicts', 'history', (core) => new Verdicts(core));
