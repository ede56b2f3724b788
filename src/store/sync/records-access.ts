import { RECORDS_PATH } from '../../model/product.js';
import { makePatch } from '../../project/patch.js';
import { NO_FILE, type ProjectFiles, type VersionedText } from '../../project/project-files.js';
import { fingerprintOf } from '../../util/checksum.js';
import { finishInSlices } from '../../util/work.js';

/** Versioned reads and writes of the records file, with or without the host's conditional writes. */
export interface RecordsAccess {
  /** A write can overwrite someone else's, unseen. */
  readonly canRace: boolean;
  read(known?: string): Promise<VersionedText>;
  /**
   * Replaces `before`, the text of `version`, with `after`. Returns the new version, or undefined if someone else
   * wrote.
   */
  write(before: string[], after: string[], version: string): Promise<string | undefined>;
}

/** For a host without conditional writes: checks the version just before a write, and reads the write back. */
class PlainAccess implements RecordsAccess {
  readonly canRace = true;
  private last?: { stamp?: string; text?: string; version: string };

  constructor(private readonly files: ProjectFiles) {}

  async read(known?: string): Promise<VersionedText> {
    const stamp = this.files.stat && JSON.stringify((await this.files.stat(RECORDS_PATH)) ?? null);
    if (!this.last || stamp === undefined || stamp !== this.last.stamp) {
      const text = (await this.files.read(RECORDS_PATH)) ?? undefined;
      const isKnown = this.last !== undefined && text === this.last.text;
      const version = isKnown ? this.last?.version : text && (await finishInSlices(fingerprintOf([text])));
      this.last = { stamp, text, version: version ?? NO_FILE };
    }
    const { version, text } = this.last;
    return version === known ? { version } : { version, text };
  }

  async write(_before: string[], after: string[], version: string): Promise<string | undefined> {
    const written = await finishInSlices(fingerprintOf(after));
    if ((await this.read(version)).version !== version) return undefined;
    const text = after.join('');
    await this.files.write(RECORDS_PATH, text);
    this.last = { text, version: written };
    return (await this.read(written)).version === written ? written : undefined;
  }
}

export function recordsAccess(files: ProjectFiles): RecordsAccess {
  const read = files.readVersioned?.bind(files, RECORDS_PATH);
  const write = files.writeIfUnchanged?.bind(files, RECORDS_PATH);
  if (!read || !write) return new PlainAccess(files);
  return {
    canRace: false,
    read,
    write: async (before, after, version) =>
      files.patchIfUnchanged
        ? files.patchIfUnchanged(RECORDS_PATH, await finishInSlices(makePatch(before, after)), version)
        : write(after.join(''), version),
  };
}
