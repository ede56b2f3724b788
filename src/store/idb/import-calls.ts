import { endOf, recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { SERVER_SEPARATOR } from '../../model/calls/session-servers.js';
import type { CallToImport } from '../store.js';
import { type Ledger, orderOf } from './ledger.js';
import { importReview } from './reviews.js';

/** Updates the entry's session. Returns false if that is a tab's or a tap's, which an import must not change. */
async function importSession(ledger: Ledger, entry: CallToImport, isRepeat: boolean): Promise<boolean> {
  const { call, clientName, sessionStartedAt = Infinity, sessionEndedAt } = entry;
  const { sessionId: id, server, startedAt } = call;
  if (id === undefined) return true;
  const known = await ledger.session(id);
  if (known && known.source !== 'import') return false;
  const seenAt = Math.max(known?.seenAt ?? 0, endOf(call));
  const endedAt = sessionEndedAt === undefined ? Math.max(known?.endedAt ?? 0, seenAt) : sessionEndedAt;
  await ledger.putSession({
    id,
    source: 'import',
    clientName: clientName ?? known?.clientName,
    server: [...new Set([...(known?.server.split(SERVER_SEPARATOR) ?? []), ...server.split(SERVER_SEPARATOR)])]
      .filter(Boolean)
      .sort()
      .join(SERVER_SEPARATOR),
    startedAt: Math.min(known?.startedAt ?? Infinity, sessionStartedAt, startedAt),
    // A repeated call may end its session, but never reopens it.
    endedAt: endedAt ?? (isRepeat && known ? known.endedAt : null),
    seenAt,
  });
  return true;
}

export async function importCalls(ledger: Ledger, batch: CallToImport[], replace: boolean): Promise<number> {
  const calls = ledger.tx.objectStore('calls');
  const [stored, deleted] = await Promise.all([
    Promise.all(batch.map(({ call }) => calls.get(call.id))),
    Promise.all(batch.map(({ call }) => ledger.tx.objectStore('deletions').getKey(recordIdOf(call)))),
  ]);
  const orders = new Map(batch.map((entry) => [entry, orderOf(entry.call)]));
  const firsts: CallToImport[] = [];
  const others: CallToImport[] = [];
  const replaced: CallToImport[] = [];
  for (const [index, entry] of batch.entries()) {
    if (deleted[index] !== undefined) continue;
    const old = stored[index];
    const isImported = await importSession(ledger, entry, old !== undefined);
    if (old) await ledger.joinSession(old, entry.call.sessionId);
    if (!old) (entry.call.rerunOf ? others : firsts).push(entry);
    else if (replace) {
      await ledger.replaceCall(old, {
        ...entry,
        call: { ...entry.call, sessionId: entry.call.sessionId ?? old.sessionId },
      });
      replaced.push({ ...entry, call: old });
    } else if (isImported && !hasEnded(old) && hasEnded(entry.call)) others.push(entry);
  }
  await Promise.all(firsts.map((entry) => ledger.addCall(entry, orders.get(entry))));
  const imported = [...firsts, ...replaced];
  for (const entry of others) {
    // A filtered export may hold a rerun without its first call. It then stands alone.
    const earlier = entry.call.rerunOf === undefined ? undefined : await calls.get(entry.call.rerunOf);
    const call = { ...entry.call, rerunOf: earlier && recordIdOf(earlier) };
    if (await ledger.putCall({ ...entry, call }, orders.get(entry))) imported.push({ ...entry, call });
  }
  for (const { call, review: given } of imported) {
    // A review belongs to the record, so a rerun without one must not clear it.
    if (given && (!call.rerunOf || given.rating || given.comment)) await importReview(ledger, recordIdOf(call), given);
  }
  return imported.length;
}
