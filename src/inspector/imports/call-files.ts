import type { CallFilter } from '../../model/calls/call-filter.js';
import { service } from '../service.js';
import type { ImportResult } from './import-result.js';

/** Calls to and from a file. The code that does it loads on first use. */
export const callFilesOf = service('callFiles', (core) => ({
  export: async (filter: CallFilter): Promise<Blob> => (await import('./exported-calls.js')).exportCalls(core, filter),
  import: async (file: File): Promise<ImportResult> =>
    (await import('./exported-calls.js')).importCallsFile(core, file),
}));
