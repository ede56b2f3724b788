import type { CallFilter } from '../../model/calls/call-filter.js';
import { service } from '../service.js';
import type { ImportResult } from './import-result.js';
import { exportCalls, importCallsFile } from './exported-calls.js';

/** Calls to and from a file. */
export const callFilesOf = service('callFiles', 'history', (core) => ({
  export: (filter: CallFilter): Promise<Blob> => exportCalls(core, filter),
  import: (file: File): Promise<ImportResult> => importCallsFile(core, file),
}));
