import type { Evidence } from '../../model/compare/evidence.js';
import { baselineIdOf } from '../../model/records/judged.js';
import type { EvidenceUpdates } from '../../model/replay/settle.js';
import type { RecordSummary } from '../../model/types.js';
import {
  evidencePathOf,
  mergeEvidence,
  readEvidenceFile,
  type RecordEvidence,
  withUpdates,
  writeEvidenceFile,
} from '../../project/evidence-file.js';
import { derived, Revision } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';

/** What is known of calls beyond their answers. That of a rated record is shared with the agent, through a private file. */
class EvidenceKeeper {
  private readonly revisions = new Map<string, number>();
  private readonly changed = new Revision();
  /** The rated records that were judged before the folder was linked, as just after a reload. */
  private readonly judgedAlone = new Map<string, RecordSummary>();

  constructor(private readonly core: Core) {
    core.store.subscribe(({ evidence, records }) => {
      if (!evidence) return;
      for (const id of records) this.revisions.set(id, (this.revisions.get(id) ?? 0) + 1);
      this.changed.changed();
    });
    core.changes.subscribe(({ erasure }) => erasure && this.judgedAlone.clear());
    syncOf(core).subscribe(() => {
      if (!syncOf(core).files) return;
      for (const record of this.judgedAlone.values()) this.read(record).catch(core.report);
      this.judgedAlone.clear();
    });
  }

  /** Increases whenever a tab adds to the record's evidence. A view that reads it renders again then. */
  revisionOf(recordId: string): number {
    return derived(() => (this.changed.read(), this.revisions.get(recordId) ?? 0));
  }

  /** That of the call which the record's reruns are compared with, and of its latest. */
  async read(record: RecordSummary, others: string[] = []): Promise<RecordEvidence> {
    const [{ store }, { files }] = [this.core, syncOf(this.core)];
    const ids = [baselineIdOf(record), record.latest.id, ...others];
    const isRated = Boolean(record.review?.rating);
    if (isRated && !files) this.judgedAlone.set(record.id, record);
    const [stored, shared] = await Promise.all([
      store.evidence(ids),
      // Verdicts can do without it.
      files && isRated ? readEvidenceFile(files, evidencePathOf(record.id)).catch(this.core.report) : undefined,
    ]);
    if (!shared) return stored;
    const merged = mergeEvidence(shared, stored);
    // What an agent found is kept, so that the verdict is the same while the folder is not linked.
    const learnt = [...merged].filter(([id, evidence]) => ids.includes(id) && evidence !== stored.get(id));
    if (learnt.length) await store.saveEvidence(new Map(learnt));
    return merged;
  }

  async ofBaseline(record: RecordSummary): Promise<Evidence | undefined> {
    return (await this.read(record)).get(baselineIdOf(record));
  }

  async add(record: RecordSummary, updates: EvidenceUpdates): Promise<RecordEvidence> {
    const added = withUpdates(await this.read(record, [...updates.keys()]), updates);
    const { files } = syncOf(this.core);
    const isShared = files && record.review?.rating;
    const written =
      isShared && writeEvidenceFile(files, record.id, baselineIdOf(record), added).catch(this.core.report);
    await Promise.all([this.core.store.saveEvidence(added), written]);
    return added;
  }
}

export const evidenceOf = service('evidence', 'history', (core) => new EvidenceKeeper(core));
