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

  constructor(private readonly core: Core) {
    core.store.subscribe(({ evidence, records }) => {
      if (!evidence) return;
      for (const id of records) this.revisions.set(id, (this.revisions.get(id) ?? 0) + 1);
      this.changed.changed();
    });
  }

  /** Increases whenever a tab adds to the record's evidence. A view that reads it renders again then. */
  revisionOf(recordId: string): number {
    return derived(() => (this.changed.read(), this.revisions.get(recordId) ?? 0));
  }

  /** That of the call which the record's reruns are compared with, and of its latest. */
  async read(record: RecordSummary, others: string[] = []): Promise<RecordEvidence> {
    const { files } = syncOf(this.core);
    const [stored, shared] = await Promise.all([
      this.core.store.evidence([baselineIdOf(record), record.latest.id, ...others]),
      // Verdicts can do without it.
      files && record.review?.rating
        ? readEvidenceFile(files, evidencePathOf(record.id)).catch(this.core.report)
        : undefined,
    ]);
    return shared ? mergeEvidence(shared, stored) : stored;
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
