import { buildCall } from '../../model/calls/call.js';
import { failed, hasEnded } from '../../model/calls/outcome.js';
import type { Session } from '../../model/types.js';
import type { SessionUpdate } from '../store.js';
import type { Ledger } from './ledger.js';
import { isPresent, startingWith, withBody } from './records.js';
import type { ReadTransaction } from './schema.js';
import { compare } from '../../util/compare.js';

/** Newest first. Retention keeps this list short. */
export async function allSessions(tx: ReadTransaction): Promise<Session[]> {
  const sessions = await tx.objectStore('sessions').getAll();
  return sessions.sort((a, b) => b.startedAt - a.startedAt || compare(b.id, a.id));
}

export async function saveSession(ledger: Ledger, update: Partial<SessionUpdate>): Promise<void> {
  const { session, calls = [], definitions, newIds } = update;
  if (definitions) ledger.provideDefinitions(definitions);
  if (session) await ledger.putSession(session);
  await Promise.all(calls.map((entry) => (newIds?.has(entry.call.id) ? ledger.addCall(entry) : ledger.putCall(entry))));
  const rerun = new Set(calls.filter(({ call }) => hasEnded(call)).map(({ call }) => call.rerunOf));
  await Promise.all([...rerun].filter(isPresent).map((id) => ledger.trimReruns(id)));
}

export async function closeAbandoned(ledger: Ledger, id: string, endedAt?: number): Promise<void> {
  const session = await ledger.session(id);
  if (!session || session.endedAt !== null) return;
  session.endedAt = endedAt ?? session.seenAt;
  const calls = await ledger.tx.objectStore('calls').index('session').getAll(startingWith(id));
  for (const call of calls.filter((candidate) => !hasEnded(candidate))) {
    const { body } = await withBody(ledger.tx, call);
    const outcome = failed('connection-lost', 'The page closed before the server answered.');
    const durationMs = Math.max(0, session.endedAt - call.startedAt);
    await ledger.putCall(buildCall({ ...call, input: body.input }, { ...outcome, durationMs }));
  }
}
