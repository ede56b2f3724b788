import type { callFilesOf } from '../../inspector/imports/call-files.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { plural } from '../../util/format.js';
import { download, pickJsonFile } from '../base/files.js';

type CallFiles = ReturnType<typeof callFilesOf>;

const SHOWN_ERRORS = 5;

export async function exportFile(files: CallFiles, filter: CallFilter): Promise<void> {
  download('mcp-calls.json', await files.export(filter));
}

/** Asks for a file, and says what became of its calls. */
export async function importFile(files: CallFiles): Promise<string | undefined> {
  const file = await pickJsonFile();
  if (!file) return undefined;
  const { imported, skipped, errors, dropped } = await files.import(file);
  const faults = errors.slice(0, SHOWN_ERRORS).map(({ message }) => message);
  const leftOut = errors.length ? ` ${errors.length} left out: ${faults.join(' ')}` : '';
  const pruned = dropped ? ` The history's limits then dropped its ${plural(dropped.calls, 'oldest call')}.` : '';
  return `Imported ${plural(imported, 'call')}; ${skipped} seen before.${pruned}${leftOut}`;
}
