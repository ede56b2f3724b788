import { type FileNews, type FileStat, type ProjectFiles, readWhole } from '../../project/project-files.js';
import { watchFolder } from './folder-watch.js';

const READ_ATTEMPTS = 3;
const SLICE = 2_000_000;
const nameOf = (error: unknown): string | undefined => (error as Error | undefined)?.name;

/** `ProjectFiles` over the File System Access API. */
export class FolderFiles implements ProjectFiles {
  readonly name: string;

  constructor(private readonly root: FileSystemDirectoryHandle) {
    this.name = root.name;
  }

  read(path: string): Promise<string | undefined> {
    return this.withFile(path, readWhole);
  }

  readBytes(path: string, offset: number, length: number): Promise<Uint8Array | undefined> {
    return this.withFile(path, async (file) => new Uint8Array(await file.slice(offset, offset + length).arrayBuffer()));
  }

  stat(path: string): Promise<FileStat | undefined> {
    return this.withFile(path, async ({ size, lastModified }) => ({ size, modifiedAt: lastModified }));
  }

  async write(path: string, text: string): Promise<void> {
    const [folder, name] = await this.locate(path, true);
    // The browser writes beside the file, and swaps the two on `close`.
    const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
    for (let from = 0, to = 0; from < text.length; from = to) {
      // In slices, so that encoding never holds the page up. None ends inside a surrogate pair.
      to = from + SLICE + ((text.codePointAt(from + SLICE - 1) ?? 0) > 0xffff ? 1 : 0);
      await stream.write(text.slice(from, to));
    }
    await stream.close();
  }

  async list(path: string): Promise<string[]> {
    const names: string[] = [];
    await this.ifPresent(async () => {
      const [parent, name] = await this.locate(path, false);
      for await (const entry of (await parent.getDirectoryHandle(name)).keys()) names.push(entry);
    });
    return names;
  }

  async remove(path: string): Promise<void> {
    await this.ifPresent(async () => {
      const [folder, name] = await this.locate(path, false);
      await folder.removeEntry(name);
    });
  }

  watch(listener: (news: FileNews) => void): () => void {
    return watchFolder(this.root, listener);
  }

  private async locate(path: string, create: boolean): Promise<[FileSystemDirectoryHandle, string]> {
    const segments = path.split('/');
    const name = segments.pop() ?? '';
    let folder = this.root;
    for (const segment of segments) folder = await folder.getDirectoryHandle(segment, { create });
    return [folder, name];
  }

  private withFile<T>(path: string, use: (file: File) => Promise<T>): Promise<T | undefined> {
    return this.ifPresent(async () => {
      const [folder, name] = await this.locate(path, false);
      const handle = await folder.getFileHandle(name);
      for (let attempt = 1; ; attempt++) {
        try {
          return await use(await handle.getFile());
        } catch (error) {
          // A `File` becomes unreadable when someone else writes between taking and reading it.
          if (nameOf(error) !== 'NotReadableError' || attempt === READ_ATTEMPTS) throw error;
        }
      }
    });
  }

  private async ifPresent<T>(operation: () => Promise<T>): Promise<T | undefined> {
    try {
      return await operation();
    } catch (error) {
      if (nameOf(error) !== 'NotFoundError') throw error;
    }
    try {
      await this.root.keys().next();
      return undefined;
    } catch (cause) {
      if (nameOf(cause) !== 'NotFoundError') throw cause;
      throw new Error(`The folder "${this.name}" was moved or deleted.`, { cause });
    }
  }
}
