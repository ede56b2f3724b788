import type { SecretsHost } from '../model/secrets/find-secrets.js';
import { formatSize } from '../util/format.js';

/** What `ProjectFiles.watch` reports. */
export interface FileNews {
  /** The files that may have changed. Without it, any may have: watching has begun, or a folder came or went. */
  paths?: string[];
  /** Why watching stopped. It has begun again when an event comes without this. */
  stopped?: string;
}

/** A new text, as new strings and as ranges of the old text in UTF-16 code units. */
export type Patch = (string | [from: number, to: number])[];

export interface FileStat {
  size: number;
  /** Epoch milliseconds. */
  modifiedAt: number;
}

/** The version of a file that does not exist. */
export const NO_FILE = '';

export interface VersionedText {
  /** An opaque tag for the file's content. It is empty when there is no file. */
  version: string;
  /** Left out when there is no file, or the version is the known one. */
  text?: string;
}

/** A project folder. Paths are relative to its root and use forward slashes. */
export interface ProjectFiles {
  /** The file's text, or undefined when it does not exist. */
  read(path: string): Promise<string | null | undefined>;
  /** Replaces the file in one step, and creates its folders. */
  write(path: string, text: string): Promise<void>;
  /** The names of a folder's entries; none when it does not exist. */
  list(path: string): Promise<string[]>;
  /** Removes a file. A missing one is no error. */
  remove(path: string): Promise<void>;
  /** Tells folders apart, so that a store is never synced into another project by accident. */
  readonly id?: string;
  /** What the user calls the folder. */
  readonly name?: string;
  /** Optional: the folder as a `file://` URI, for a test's relative `roots`. It is never stored. */
  readonly uri?: string;
  /** Optional: what the folder's host knows of the project's secrets. */
  readonly secrets?: SecretsHost;
  /** Optional: lets a watcher skip files that have not changed. */
  stat?(path: string): Promise<FileStat | undefined>;
  /** Optional: at most `length` bytes from `offset`, so that a growing log is not read again. */
  readBytes?(path: string, offset: number, length: number): Promise<Uint8Array | undefined>;
  /** Optional, with `writeIfUnchanged`: the file's version and, unless that is `known`, its text. */
  readVersioned?(path: string, known?: string): Promise<VersionedText>;
  /** Optional: writes only if the file still has this version. Resolves with the new one, or undefined if it has not. */
  writeIfUnchanged?(path: string, text: string, version: string): Promise<string | undefined>;
  /** Optional: `writeIfUnchanged` for a text that is mostly that version's, of which only the difference is sent. */
  patchIfUnchanged?(path: string, patch: Patch, version: string): Promise<string | undefined>;
  /** Optional: our and their version of a file whose merge git has not finished. */
  readConflict?(path: string): Promise<string[]>;
  /**
   * Optional: reports changes to the inspector's files, our own too, so that nobody polls. Returns a function that
   * stops it.
   */
  watch?(listener: (news: FileNews) => void): () => void;
}

/** UTF-8, unless a byte-order mark selects UTF-16, as Windows PowerShell writes it. */
export function encodingOf([first, second]: Uint8Array): string {
  return first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** Throws for any other encoding, since a wrong guess would change the text. */
export function decodeText(name: string, bytes: Uint8Array): string {
  const advice = 'Save it as UTF-8';
  // UTF-16 without a mark is often valid UTF-8, with a zero beside each letter.
  if (bytes.length > 1 && !bytes[0] !== !bytes[1])
    throw new Error(`${name} is UTF-16 with no byte-order mark. ${advice}`);
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${name} is not valid ${encodingOf(bytes).toUpperCase()} text. ${advice}`, { cause });
  }
}

/** About half of the longest string that an engine can hold. */
const MAX_FILE_BYTES = 250_000_000;

/** For a file that is read or written whole. */
export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new RangeError(`${name} is too large: ${formatSize(bytes)}, over the limit of ${formatSize(MAX_FILE_BYTES)}`);
}

/** The text of a file that the user picked, or of one in a linked folder. */
export async function readWhole(file: {
  name: string;
  size: number;
  arrayBuffer(): Promise<ArrayBuffer>;
}): Promise<string> {
  checkFileSize(file.name, file.size);
  return decodeText(file.name, new Uint8Array(await file.arrayBuffer()));
}
