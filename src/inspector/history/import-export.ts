import type { CallFilter } from '../../model/calls/call-filter.js';
import { buildCall, recordIdOf } from '../../model/calls/call.js';
import { messageOf } from '../../util/errors.js';
import { anArray, expect, Fields } from '../../util/json/fields.js';
import { type CheckedCall, readImportedCall, toImportedCall } from '../../model/calls/imported-call.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { readWhole } from '../../project/project-files.js';
import { findCalls } from '../../store/idb/call-search.js';
import type { Ledger } from '../../store/idb/ledger.js';
import { isPresent, withBody } from '../../store/idb/records.js';
import type { Core } from '../core.js';
import type { ImportResult } from '../inspector.js';

const BATCH = 500;
const EXPORT_VERSION = 1;

/** Adds to the entry's session. Says whether that is the host's to report: a tab's or a tap's reports for itself. */
async function importSession(ledger: Ledger, entry: CheckedCall, isRepeat: boolean): Promise<boolean> {
  const { start, end, clientName, sessionEndedAt } = entry;
  const { sessionId: id, server, startedAt } = start;
  if (id === undefined) return true;
  const known = await ledger.session(id);
  if (known && known.source !== 'import') return false;
  const seenAt = Math.max(known?.seenAt ?? 0, startedAt + (end.durationMs ?? 0));
  const endedAt = sessionEndedAt === undefined ? Math.max(known?.endedAt ?? 0, seenAt) : sessionEndedAt;
  await ledger.putSession({
    id,
    source: 'import',
    clientName: clientName ?? known?.clientName,
    server: server || (known?.server ?? ''),
    startedAt: Math.min(known?.startedAt ?? Infinity, startedAt),
    // A repeated call may bring the news that its session has ended, but never reopens it.
    endedAt: endedAt ?? (isRepeat && known ? known.endedAt : null),
    seenAt,
  });
  return true;
}

async function importBatch(core: Core, ledger: Ledger, batch: CheckedCall[]): Promise<number> {
  const calls = ledger.tx.objectStore('calls');
  const [stored, deleted] = await Promise.all([
    Promise.all(batch.map(({ start }) => calls.get(start.id))),
    Promise.all(batch.map(({ start }) => ledger.tx.objectStore('deletions').getKey(start.rerunOf ?? start.id))),
  ]);
  const firsts: CheckedCall[] = [];
  const others: CheckedCall[] = [];
  for (const [index, entry] of batch.entries()) {
    if (deleted[index] !== undefined) continue;
    const old = stored[index];
    const isHosts = await importSession(ledger, entry, old !== undefined);
    if (old) await ledger.joinSession(old, entry.start.sessionId);
    if (!old) (entry.start.rerunOf ? others : firsts).push(entry);
    else if (isHosts && !hasEnded(old) && hasEnded(entry.end)) others.push(entry);
  }
  await Promise.all(firsts.map(({ start, end }) => ledger.addCall(buildCall(start, end, core.countTokens))));
  let imported = firsts.length;
  for (const { start, end } of others) {
    // A filtered export may hold a rerun without its first call. It then stands alone.
    const earlier = start.rerunOf === undefined ? undefined : await calls.get(start.rerunOf);
    const rerunOf = earlier && recordIdOf(earlier);
    if (await ledger.putCall(buildCall({ ...start, rerunOf }, end, core.countTokens))) imported++;
  }
  return imported;
}

export async function importCalls(core: Core, entries: unknown): Promise<ImportResult> {
  const list = expect(entries, anArray, 'The calls');
  const errors: ImportResult['errors'] = [];
  const checked = new Map<string, CheckedCall>();
  for (const [index, entry] of list.entries()) {
    const id = isObject(entry) && typeof entry.id === 'string' ? entry.id : undefined;
    try {
      const call = readImportedCall(entry, `calls[${index}]`);
      if (!checked.has(call.start.id)) checked.set(call.start.id, call);
    } catch (error) {
      errors.push({ index, id, message: `${messageOf(error)}${id ? ` (id "${id}")` : ''}.` });
    }
  }
  // Oldest first, so that a first call is stored before its reruns.
  const calls = [...checked.values()].sort((a, b) => a.start.startedAt - b.start.startedAt);
  let imported = 0;
  for (let from = 0; from < calls.length; from += BATCH) {
    imported += await core.db.write((ledger) => importBatch(core, ledger, calls.slice(from, from + BATCH)));
  }
  return { imported, skipped: list.length - imported - errors.length, errors };
}

/** Imports what `exportCalls` wrote, or a bare array of calls. */
export async function importCallsFile(core: Core, file: File): Promise<ImportResult> {
  try {
    const content = parseJsonFile(await readWhole(file));
    if (Array.isArray(content)) return await importCalls(core, content);
    const fields = new Fields(content, '');
    if (Number(fields.raw.version) > EXPORT_VERSION) throw new Error('it comes from a newer mcp-inspector-elements');
    return await importCalls(core, fields.required('calls', anArray));
  } catch (cause) {
    throw new Error(`Cannot import ${file.name}: ${messageOf(cause)}.`, { cause });
  }
}

/** The matching calls as JSON, a call to a line. It is built in pieces, since it can outgrow a string. */
export async function exportCalls({ db }: Core, filter: CallFilter): Promise<Blob> {
  const pieces: Blob[] = [];
  for await (const ids of findCalls(db, filter)) {
    for (let from = 0; from < ids.length; from += BATCH) {
      const lines = await db.read(async (tx) => {
        const sessions = new Map((await tx.objectStore('sessions').getAll()).map((session) => [session.id, session]));
        const calls = await Promise.all(ids.slice(from, from + BATCH).map((id) => tx.objectStore('calls').get(id)));
        const whole = await Promise.all(calls.filter(isPresent).map((call) => withBody(tx, call)));
        return whole.map((entry) => stringifyJson(toImportedCall(entry, sessions.get(entry.call.sessionId ?? ''))));
      });
      if (lines.length) pieces.push(new Blob([pieces.length ? ',\n' : '', lines.join(',\n')]));
    }
  }
  return new Blob([`{"version":${EXPORT_VERSION},"calls":[\n`, ...pieces, '\n]}\n'], { type: 'application/json' });
}
