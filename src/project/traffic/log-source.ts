import { TRAFFIC_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';

const READ_BYTES = 512 * 1024;
export const LINE_FEED = 0x0a;

export const pathOf = (name: string): string => `${TRAFFIC_FOLDER}/${name}`;

/** A growing file, as it was at one moment. */
export interface LogSource {
  size: number;
  /** Unknown when the project folder has no `stat`. */
  modifiedAt?: number;
  read(offset: number, length: number): Promise<Uint8Array | undefined>;
}

/** Undefined when the file is gone. It is read whole only where the folder offers nothing better. */
export async function openLogSource(files: ProjectFiles, path: string): Promise<LogSource | undefined> {
  let whole: Promise<Uint8Array | undefined> | undefined;
  const readWhole = (): Promise<Uint8Array | undefined> =>
    (whole ??= files
      .read(path)
      .then((text) => (typeof text === 'string' ? new TextEncoder().encode(text) : undefined)));
  const stat = files.stat ? await files.stat(path) : await readWhole().then((bytes) => bytes && { size: bytes.length });
  return (
    stat && {
      ...stat,
      read: async (offset, length) =>
        files.readBytes
          ? files.readBytes(path, offset, length)
          : (await readWhole())?.subarray(offset, offset + length),
    }
  );
}

/** Reads from `offset` until the bytes hold a line's end, the file ends, or they pass `limit`. */
export async function readToLineEnd(source: LogSource, offset: number, limit: number): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let length = 0;
  while (offset + length < source.size && length <= limit) {
    // Doubling keeps the round trips for a large line few.
    const wanted = Math.min(Math.max(READ_BYTES, length), source.size - offset - length, limit + 1 - length);
    const part = await source.read(offset + length, wanted);
    if (!part?.length) break;
    parts.push(part);
    length += part.length;
    if (part.includes(LINE_FEED)) break;
  }
  const bytes = new Uint8Array(length);
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}
