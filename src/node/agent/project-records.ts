import { RECORDS_PATH } from '../../model/product.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { readProposals } from '../../project/proposals.js';
import { type RecordsReport, reportRecords } from '../../project/records-file/query.js';
import { locateInVm } from '../locate-in-vm.js';

/** What `inspector_records` returns for a project: its records file, with its proposals. */
export async function projectRecords(files: ProjectFiles, query: unknown): Promise<RecordsReport> {
  const [text, { proposals, broken }] = await Promise.all([files.read(RECORDS_PATH), readProposals(files)]);
  const report = reportRecords(text, query, { proposals, find: locateInVm });
  const note = [report.note ?? [], broken.map(({ error }) => error)].flat().join('\n');
  return note ? { ...report, note } : report;
}
