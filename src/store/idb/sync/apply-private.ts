import { withCallLogs } from '../../../model/calls/call.js';
import { basisOf, callOfRerun, type PrivateRecord } from '../../../project/records-file/private-record.js';
import type { Ledger } from '../ledger.js';
import { callsOfRecord, withBody } from '../records.js';

/** Adds the logs and the private rerun that the store lacks, for a record that is in the records file. */
export async function applyPrivate(ledger: Ledger, { id, logs, rerun }: PrivateRecord): Promise<void> {
  const { tx } = ledger;
  ledger.isUsersChange = false;
  const [row, calls] = await Promise.all([tx.objectStore('synced').get(id), callsOfRecord(tx, id)]);
  const [first] = calls;
  if (!first || !row?.isInFile) return;
  for (const call of calls.filter((one) => logs.has(one.id))) {
    const stored = await withBody(tx, call);
    if (!stored.body.logs) await ledger.replaceCall(call, withCallLogs(stored, logs.get(call.id)));
  }
  const request = { ...first, input: (await withBody(tx, first)).body.input };
  if (rerun?.basis !== basisOf(request, row.runId ?? id)) return;
  const known = calls.find((call) => call.id === rerun.callId);
  if (known?.setAside) await ledger.setAside(known, false);
  else if (!known && (await ledger.putCall(callOfRerun(request, rerun)))) await ledger.trimReruns(id);
}
