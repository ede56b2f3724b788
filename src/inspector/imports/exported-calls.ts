import type { CallFilter } from '../../model/calls/call-filter.js';
import { messageOf } from '../../util/errors.js';
import { anArray, Fields } from '../../util/json/fields.js';
import { stringifyJson } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { readWhole } from '../../project/project-files.js';
import { callPages } from '../../store/reader.js';
import type { Core } from '../core.js';
import { type ImportResult, importCalls, type OnProgress } from './import-calls.js';
import { readJsonFile } from '../../util/json/syntax.js';
import { toImportedCall } from '../../model/calls/imported-call.js';
import { service } from '../service.js';

const BATCH = 500;
const EXPORT_VERSION = 1;

/** Imports what `exportCalls` wrote, or a bare array of calls. */
export async function importCallsFile(core: Core, file: File, onProgress?: OnProgress): Promise<ImportResult> {
  try {
    const { value: content, json } = readJsonFile(await readWhole(file));
    const source = new JsonText(json);
    if (Array.isArray(content)) return await importCalls(core, content, { source, onProgress });
    const fields = new Fields(content, '');
    if (Number(fields.raw.version) > EXPORT_VERSION) throw new Error('it comes from a newer mcp-inspector-elements');
    return await importCalls(core, fields.required('calls', anArray), { source: source.get('calls'), onProgress });
  } catch (cause) {
    throw new Error(`Cannot import ${file.name}: ${messageOf(cause)}.`, { cause });
  }
}

/** The matching calls as JSON, oldest first and one to a line. It is built in pieces, since it can outgrow a string. */
export async function exportCalls({ store }: Core, filter: CallFilter): Promise<Blob> {
  const pieces: Blob[] = [];
  const sessions = new Map((await store.sessions()).map((session) => [session.id, session]));
  const pages: string[][] = [];
  for await (const page of callPages(store, filter)) pages.push(page);
  const ids = pages.flat().reverse();
  for (let from = 0; from < ids.length; from += BATCH) {
    const calls = await store.callsWithBodies(ids.slice(from, from + BATCH));
    const lines = calls.map((entry) => stringifyJson(toImportedCall(entry, sessions.get(entry.call.sessionId ?? ''))));
    if (lines.length) pieces.push(new Blob([pieces.length ? ',\n' : '', lines.join(',\n')]));
  }
  return new Blob([`{"version":${EXPORT_VERSION},"calls":[\n`, ...pieces, '\n]}\n'], { type: 'application/json' });
}

/** Calls to and from a file. */
export const callFilesOf = service('callFiles', 'history', (core) => ({
  export: (filter: CallFilter): Promise<Blob> => exportCalls(core, filter),
  import: (file: File, onProgress?: OnProgress): Promise<ImportResult> => importCallsFile(core, file, onProgress),
}));
