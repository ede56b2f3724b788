export { parseRecordsFile, RECORDS_PATH, type RecordsFile, RecordsFileError } from './model/records-file.js';
export {
  queryRecords,
  type RecordsQuery,
  type RecordsReport,
  recordsTool,
  type ReportedRecord,
} from './model/records-query.js';
export type { InspectorRecord } from './model/types.js';
