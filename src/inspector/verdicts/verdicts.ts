import type { Change as OutputChange } from '../../model/compare/difference.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';
import { COUNTS, keyOfScope, rulesFor, rulesIn, rulingOn, type Scope } from '../../model/compare/rules.js';
import { judging, type Verdict } from '../../model/compare/verdict.js';
import { baselineIdOf, byStart } from '../../model/records/judged.js';
import { outputOfCall } from '../../model/records/record.js';
import type { InspectorRecord, RecordSummary } from '../../model/types.js';
import { type Change, requireBody } from '../../store/reader.js';
import { BoundedMap } from '../../util/bounded-map.js';
import { Revision, tracked } from '../../util/signals.js';
import { finishInSlices } from '../../util/work.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { LiveQuery } from '../history/live-query.js';
import { service } from '../service.js';
import { evidenceOf } from './evidence.js';

/** A whole verdict holds on to both outputs, so few are kept, and none of large ones. */
const KEPT_VERDICTS = 12;
const LARGEST_KEPT = 1_000_000;
const KEPT_BRIEFS = 5000;

/** As much of a verdict as a row shows. */
export interface Brief extends Pick<Verdict, 'regressed' | 'reason' | 'isPending'> {
  change: OutputChange;
}

const briefOf = ({ change, regressed, reason, isPending }: Verdict): Brief => ({
  change,
  regressed,
  reason,
  isPending,
});

/** The verdicts on records, by the evidence that there is and by the user's rules. It sends nothing. */
export class Verdicts extends LiveQuery {
  @tracked ignored: IgnoredFields = new Map();
  private readonly verdicts = new BoundedMap<string, Promise<Verdict | undefined>>(KEPT_VERDICTS);
  private readonly briefs = new BoundedMap<string, Brief | undefined>(KEPT_BRIEFS);
  private readonly briefed = new Revision();
  private queue: Promise<unknown> = Promise.resolve();

  async rulesOf({ first }: RecordSummary): Promise<string[]> {
    return rulesFor(await this.core.reader.ignoredFields(), first);
  }

  /** Has differences of these names ignored, or makes them count, for a tool on a server. */
  async overrule(scope: Scope, names: string[], counts: boolean): Promise<void> {
    const { store } = this.core;
    const rules = rulesIn(await store.ignoredFields(), scope);
    for (const name of names) {
      const opposed = rules.filter(({ field }) => rulingOn([field], name) === (counts ? 'ignored' : 'counts'));
      for (const rule of opposed) await store.ignoreField({ ...rule, isIgnored: false });
      if (!opposed.length)
        await store.ignoreField({ toolName: keyOfScope(scope), field: counts ? COUNTS + name : name, isIgnored: true });
    }
  }

  removeRule(key: string, rule: string): Promise<void> {
    return this.core.store.ignoreField({ toolName: key, field: rule, isIgnored: false });
  }

  /** Differs whenever the verdict may. A view that reads it renders again when a rule or the evidence changes. */
  keyOf(record: RecordSummary, ignored = this.ignored): string {
    const { id, first, latest, review } = record;
    const revision = evidenceOf(this.core).revisionOf(id);
    return JSON.stringify([
      baselineIdOf(record),
      latest.id,
      latest.status,
      review?.rating,
      revision,
      rulesFor(ignored, first),
    ]);
  }

  /** Whether runs that may change this verdict are under way. */
  isChecking(recordId: string, brief: Brief | undefined): boolean {
    return brief?.isPending === true && activeCallsOf(this.core).rerunning.has(recordId);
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
    const { reader } = this.core;
    const [summary] = await reader.callRows([record.runId ?? record.id]);
    const brief = summary && (await this.briefOn(summary));
    if (!brief) return record;
    const { change, reason, regressed } = brief;
    const good = regressed && outputOfCall(await requireBody(reader, baselineIdOf(summary)));
    return { ...record, change, ...(reason && { reason }), ...(good && { regressed: true, good }) };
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
      const verdict = await this.compare(record, rulesFor(ignored, record.first));
      this.briefs.set(key, verdict && briefOf(verdict));
      this.briefed.changed();
      if (Math.max(record.first.size, record.latest.size) > LARGEST_KEPT) this.verdicts.delete(key);
      return verdict;
    });
    // The caller hears of a failure. It is forgotten here, so that the next request tries again.
    this.queue = pending.then(
      () => undefined,
      () => this.verdicts.delete(key),
    );
    this.verdicts.set(key, pending);
    return pending;
  }

  private async compare(
    record: RecordSummary,
    rules: string[],
    rating = record.review?.rating ?? null,
  ): Promise<Verdict | undefined> {
    const { id, latest } = record;
    if (latest.id === id) return undefined;
    const baselineId = rating ? baselineIdOf(record) : id;
    const calls = await this.core.reader.callsWithBodies([...new Set([baselineId, latest.id])]);
    const [before, after] = [baselineId, latest.id].map((wanted) => calls.find(({ call }) => call.id === wanted));
    // A rerun from before the rating, which the list of all calls still shows, has not regressed from it.
    if (baselineId !== id && before && after && byStart(before.call, after.call) > 0)
      return this.compare(record, rules, null);
    const isSame = before?.body.result === after?.body.result && before?.body.error === after?.body.error;
    const evidence = isSame ? undefined : await evidenceOf(this.core).read(record, [baselineId]);
    return finishInSlices(judging([before, after], rating, rules, (callId) => evidence?.get(callId)));
  }
}

export const verdictsOf = service('verdicts', 'history', (core) => new Verdicts(core));
