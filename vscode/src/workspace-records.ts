import { messageOf } from '../../src/util/errors.js';
import { RECORDS_PATH } from '../../src/model/product.js';
import {
  NoSuchRecordError,
  readRecordsQuery,
  type RecordsReport,
  recordsTool,
  type ReportedRecord,
} from '../../src/project/records-file/query.js';
import { projectRecords } from '../../src/node/agent/records/project-records.js';
import { NodeFiles } from '../../src/node/node-files.js';

const NO_RECORDS =
  `No records yet: no workspace folder has any in ${RECORDS_PATH}. To make some, the user runs the command ` +
  '"MCP Inspector: Open", executes a tool and rates the result Good or Bad.';

/** Flagged first, by priority. Sorting is stable, so each folder's own order holds within a priority. */
function byPriority(a: ReportedRecord, b: ReportedRecord): number {
  const isFlagged = (record: ReportedRecord): number => Number(record.rating === 'bad');
  return isFlagged(b) - isFlagged(a) || a.priority - b.priority;
}

/**
 * What `inspector_records` returns for a workspace. With several folders each record names its own, and a file that
 * cannot be read is a note, unless no other can be.
 */
export async function workspaceRecords(folders: string[], input: unknown, isTrusted = true): Promise<RecordsReport> {
  const query = readRecordsQuery(input);
  const reports: RecordsReport[] = [];
  const faults: string[] = [];
  const misses: string[] = [];
  for (const folder of folders) {
    try {
      const report = await projectRecords(new NodeFiles(folder), query, { isTrusted });
      if (folders.length > 1) report.records = report.records.map((record) => ({ folder, ...record }));
      // With no records, a note says that the folder has no file.
      if (report.totalRecords || !report.note) reports.push(report);
    } catch (error) {
      if (error instanceof NoSuchRecordError) misses.push(error.message);
      else faults.push(`Cannot read the records of ${folder}: ${messageOf(error)}`);
    }
  }
  if (!reports.length && faults.length + misses.length) throw new Error([...faults, ...misses].join('\n'));
  const { limit = recordsTool.inputSchema.properties.limit.default } = query;
  const note = reports.length ? [...faults, ...reports.flatMap((report) => report.note ?? [])].join('\n') : NO_RECORDS;
  return {
    totalRecords: reports.reduce((sum, { totalRecords }) => sum + totalRecords, 0),
    records: reports
      .flatMap(({ records }) => records)
      .sort(byPriority)
      .slice(0, limit),
    ...(note && { note }),
  };
}
