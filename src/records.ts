export { parseRecordsFile, type RecordsFile, RecordsFileError } from './project/records-file/format.js';
export { RECORDS_PATH } from './model/product.js';
export {
  queryRecords,
  type RecordsQuery,
  type RecordsReport,
  recordsTool,
  type ReportedRecord,
} from './project/records-file/query.js';
export { type RecordsSource, serveRecords } from './project/serve-records.js';
export type { InspectorRecord } from './model/types.js';
