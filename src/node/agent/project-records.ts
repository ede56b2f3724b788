import { RECORDS_PATH } from '../../model/product.js';
import type { InspectorRecord } from '../../model/types.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { readProposals } from '../../project/proposals.js';
import { privatePaths, readPrivateFile } from '../../project/records-file/private-files.js';
import { type PrivateRecord, withPrivate } from '../../project/records-file/private-record.js';
import { type RecordsReport, reportRecords } from '../../project/records-file/query.js';
import { messageOf } from '../../util/errors.js';
import { locateInVm } from '../run-in-vm.js';

/** By record id. A file that cannot be read is a fault, and hides no other. */
async function readPrivateRecords(
  files: ProjectFiles,
): Promise<{ byId: Map<string, PrivateRecord>; faults: string[] }> {
  const byId = new Map<string, PrivateRecord>();
  const faults: string[] = [];
  const noteFault = (error: unknown): undefined => void faults.push(messageOf(error));
  for (const path of (await privatePaths(files).catch(noteFault)) ?? []) {
    const found = await readPrivateFile(files, path).catch(noteFault);
    if (found) byId.set(found.id, found);
  }
  return { byId, faults };
}

/** What `inspector_records` returns for a project: its records file, with its private files and its proposals. */
export async function projectRecords(files: ProjectFiles, query: unknown): Promise<RecordsReport> {
  const [text, { proposals, broken }, { byId, faults }] = await Promise.all([
    files.read(RECORDS_PATH),
    readProposals(files),
    readPrivateRecords(files),
  ]);
  const complete = (record: InspectorRecord): InspectorRecord => {
    const found = byId.get(record.id);
    return found ? withPrivate(record, found) : record;
  };
  const report = reportRecords(text, query, { proposals, complete, find: locateInVm });
  const note = [report.note ?? [], broken.map(({ error }) => error), faults].flat().join('\n');
  return note ? { ...report, note } : report;
}
