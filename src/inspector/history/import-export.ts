import type { CallFilter } from '../../model/calls/call-filter.js';
import { buildCall } from '../../model/calls/call.js';
import { messageOf } from '../../util/errors.js';
import { anArray, expect, Fields } from '../../util/json/fields.js';
import { type CheckedCall, readImportedCall, toImportedCall } from '../../model/calls/imported-call.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { readWhole } from '../../project/project-files.js';
import { callPages } from '../../store/reader.js';
import type { Core } from '../core.js';
import type { ImportResult } from './import-result.js';

const BATCH = 500;
const EXPORT_VERSION = 1;

/** A first call is then stored before its reruns. Calls of one millisecond follow the direction of the list. */
function oldestFirst(calls: CheckedCall[]): CheckedCall[] {
  const byTime = (a: CheckedCall, b: CheckedCall): number => a.start.startedAt - b.start.startedAt;
  const [first, last] = [calls[0], calls.at(-1)];
  if (first && last && byTime(first, last) > 0) calls.reverse();
  return calls.sort(byTime);
}

/** `source` is the text that `entries` were parsed from, which keeps each result as it is spelled. */
export async function importCalls(
  core: Core,
  entries: unknown,
  { source, replace }: { source?: JsonText; replace?: boolean } = {},
): Promise<ImportResult> {
  const list = expect(entries, anArray, 'The calls');
  const sources = source?.items();
  const errors: ImportResult['errors'] = [];
  const checked = new Map<string, CheckedCall>();
  for (const [index, entry] of list.entries()) {
    const id = isObject(entry) && typeof entry.id === 'string' ? entry.id : undefined;
    try {
      const call = readImportedCall(entry, `calls[${index}]`, sources?.[index]);
      if (replace || !checked.has(call.start.id)) checked.set(call.start.id, call);
    } catch (error) {
      errors.push({ index, id, message: `${messageOf(error)}${id ? ` (id "${id}")` : ''}.` });
    }
  }
  const { store } = core;
  const calls = oldestFirst([...checked.values()]);
  // No pruning runs meanwhile, so the result can tell of all that the limits take.
  return store.exclusively('retention', async () => {
    let imported = 0;
    for (let from = 0; from < calls.length; from += BATCH) {
      const batch = calls
        .slice(from, from + BATCH)
        .map(({ start, end, ...session }) => ({ ...buildCall(start, end, core.countTokens), ...session }));
      imported += await store.importCalls(batch, replace);
    }
    const result = { imported, skipped: list.length - imported - errors.length, errors };
    const dropped = await store.prune(core.options);
    return dropped.calls ? { ...result, dropped } : result;
  });
}

/** Imports what `exportCalls` wrote, or a bare array of calls. */
export async function importCallsFile(core: Core, file: File): Promise<ImportResult> {
  try {
    // A host that only feeds in calls needs no parser for files.
    const { readJsonFile } = await import('../../util/json/syntax.js');
    const { value: content, json } = readJsonFile(await readWhole(file));
    const source = new JsonText(json);
    if (Array.isArray(content)) return await importCalls(core, content, { source });
    const fields = new Fields(content, '');
    if (Number(fields.raw.version) > EXPORT_VERSION) throw new Error('it comes from a newer mcp-inspector-elements');
    return await importCalls(core, fields.required('calls', anArray), { source: source.get('calls') });
  } catch (cause) {
    throw new Error(`Cannot import ${file.name}: ${messageOf(cause)}.`, { cause });
  }
}

/** The matching calls as JSON, oldest first and one to a line. It is built in pieces, since it can outgrow a string. */
export async function exportCalls({ reader }: Core, filter: CallFilter): Promise<Blob> {
  const pieces: Blob[] = [];
  const sessions = new Map((await reader.sessions()).map((session) => [session.id, session]));
  const pages: string[][] = [];
  for await (const page of callPages(reader, filter)) pages.push(page);
  const ids = pages.flat().reverse();
  for (let from = 0; from < ids.length; from += BATCH) {
    const calls = await reader.callsWithBodies(ids.slice(from, from + BATCH));
    const lines = calls.map((entry) => stringifyJson(toImportedCall(entry, sessions.get(entry.call.sessionId ?? ''))));
    if (lines.length) pieces.push(new Blob([pieces.length ? ',\n' : '', lines.join(',\n')]));
  }
  return new Blob([`{"version":${EXPORT_VERSION},"calls":[\n`, ...pieces, '\n]}\n'], { type: 'application/json' });
}
