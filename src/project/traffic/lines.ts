import { messageOf } from '../../util/errors.js';
import { formatSize, plural } from '../../util/format.js';
import { MAX_LINE_BYTES, parseEntry } from './format.js';
import { LINE_FEED, pathOf } from './log-source.js';
import type { LogProgress } from './position.js';
import { NewerVersionError } from '../../util/json/fields.js';

const BATCH_LINES = 500;

/** Consumes the whole lines at the start of `bytes`, up to a batch. Returns how many bytes that was. */
export function consume(name: string, bytes: Uint8Array, progress: LogProgress): number {
  const { position, faults } = progress;
  const decoder = new TextDecoder();
  const skip = (line: number, cause: string): void =>
    void faults.push(`Line ${line} of ${pathOf(name)} was skipped. ${cause}.`);
  let used = 0;
  for (let count = 0; count < BATCH_LINES && !progress.closed; count++) {
    const end = bytes.indexOf(LINE_FEED, used);
    if (end === -1) break;
    const line = position.skipping ? '' : decoder.decode(bytes.subarray(used, end));
    used = end + 1;
    position.lines++;
    position.skipping = undefined;
    try {
      const entry = line.trim() && parseEntry(line);
      if (!entry) continue;
      progress.apply(entry);
      if (entry.type === 'end' && entry.unlogged) {
        faults.push(`${pathOf(name)} lacks ${plural(entry.unlogged, 'call')}, which could not be written.`);
      }
    } catch (error) {
      if (error instanceof NewerVersionError) {
        progress.closed = { closed: true, version: error.version };
        faults.push(`${pathOf(name)} was not read: ${error.message}.`);
      } else skip(position.lines, error instanceof SyntaxError ? 'It is not JSON' : messageOf(error));
    }
  }
  if (!used && bytes.length > MAX_LINE_BYTES) {
    if (!position.skipping) skip(position.lines + 1, `It is over the limit of ${formatSize(MAX_LINE_BYTES)}`);
    position.skipping = true;
    used = bytes.length;
  }
  position.offset += used;
  return used;
}
