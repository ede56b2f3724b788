import type { CallFilter } from '../model/call-filter.js';
import { buildCall } from '../model/call.js';
import { messageOf } from '../model/errors.js';
import { anArray, expect, Fields } from '../model/fields.js';
import { type CheckedCall, readImportedCall, toImportedCall } from '../model/imported-call.js';
import { parseJsonFile } from '../model/json-syntax.js';
import { isObject, stringifyJson } from '../model/json.js';
import { hasEnded } from '../model/outcome.js';
import { readWhole } from '../project/project-files.js';
import { findCalls } from '../store/call-search.js';
import type { Ledger } from '../store/ledger.js';
import { isPresent, withBody } from '../store/records.js';
import type { Core } from './core.js';
import type { ImportResult } from './inspector.js';

const BATCH = 500;
const EXPORT_VERSION = 1;

async function importSession(ledger: Ledger, { start, end, clientName, sessionEndedAt }: CheckedCall): Promise<void> {
  const { sessionId: id, server, startedAt } = start;
  if (id === undefined) return;
  const known = await ledger.session(id);
  // A session of a tab or a tap reports for itself.
  if (known && known.source !== 'import') return;
  const seenAt = Math.max(known?.seenAt ?? 0, startedAt + (end.durationMs ?? 0));
  await ledger.putSession({
    id,
    source: 'import',
    clientName: clientName ?? known?.clientName,
    server: server || (known?.server ?? ''),
    startedAt: Math.min(known?.startedAt ?? Infinity, startedAt),
    endedAt: sessionEndedAt === undefined ? Math.max(known?.endedAt ?? 0, seenAt) : sessionEndedAt,
    seenAt,
  });
}

async function importBatch(core: Core, ledger: Ledger, batch: CheckedCall[]): Promise<number> {
  const { tx } = ledger;
  const stored = await Promise.all(batch.map(({ start }) => tx.objectStore('calls').get(start.id)));
  const deleted = await Promise.all(
    batch.map(({ start }) => tx.objectStore('deletions').getKey(start.rerunOf ?? start.id)),
  );
  // A known call may still bring the news that its session has ended.
  for (const [index, entry] of batch.entries()) if (deleted[index] === undefined) await importSession(ledger, entry);
  const fresh = batch.filter(({ end }, index) => {
    const old = stored[index];
    return deleted[index] === undefined && (!old || (!hasEnded(old) && hasEnded(end)));
  });
  const known = new Set(stored.map((call) => call?.id));
  const put = async ({ start, end }: CheckedCall): Promise<boolean> => {
    // A filtered export may hold a rerun without its first call. It then stands alone.
    const rerunOf = start.rerunOf && (await tx.objectStore('calls').getKey(start.rerunOf));
    const call = buildCall({ ...start, rerunOf }, end, core.countTokens);
    return start.rerunOf || known.has(start.id) ? ledger.putCall(call) : ledger.addCall(call).then(() => true);
  };
  const firsts = await Promise.all(fresh.filter(({ start }) => !start.rerunOf).map(put));
  const reruns = await Promise.all(fresh.filter(({ start }) => start.rerunOf).map(put));
  return [...firsts, ...reruns].filter(Boolean).length;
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
