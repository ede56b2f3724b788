import type { Evidence } from '../../model/compare/evidence.js';
import type { EvidenceStore } from '../store.js';
import type { Database } from './database.js';

export const evidenceStoreOf = (db: Database): EvidenceStore => ({
  evidence: (callIds) =>
    db.read(async (tx) => {
      const rows = await Promise.all(callIds.map(async (id) => [id, await tx.objectStore('evidence').get(id)]));
      return new Map(rows.filter((row): row is [string, Evidence] => row[1] !== undefined));
    }),
  saveEvidence: (byCall) =>
    db.write(async (ledger) => {
      for (const [id, evidence] of byCall) await ledger.putEvidence(id, evidence);
    }),
});
