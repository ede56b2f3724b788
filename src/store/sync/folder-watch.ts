import { DATA_FOLDER, isInspectorFile } from '../../project/paths.js';
import type { FileNews } from '../../project/project-files.js';
import { RECORDS_PATH } from '../../model/product.js';
import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';

interface ChangeRecord {
  type: 'appeared' | 'disappeared' | 'modified' | 'moved' | 'unknown' | 'errored';
  relativePathComponents: string[];
  relativePathMovedFrom?: string[] | null;
}

interface Observer {
  observe(handle: FileSystemHandle, options?: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

const { FileSystemObserver } = globalThis as {
  FileSystemObserver?: new (callback: (records: ChangeRecord[]) => void) => Observer;
};

const OUR_FOLDERS = [RECORDS_PATH.slice(0, RECORDS_PATH.indexOf('/')), DATA_FOLDER];
/** Our own writes pass through `.crswap` files. */
const FILE_NAME = /\.(json|jsonl|tmp|lock|crswap|gitignore)$/;
const RETRY_MS = 2000;

/** `ProjectFiles.watch` for a linked folder. It reports nothing in a browser that cannot observe one. */
export function watchFolder(root: FileSystemDirectoryHandle, listener: (news: FileNews) => void): Unsubscribe {
  if (!FileSystemObserver) return () => {};
  let observers: Observer[] = [];
  let isStopped = false;
  let retry: ReturnType<typeof setTimeout> | undefined;
  const disconnect = (): void => observers.forEach((observer) => observer.disconnect());

  const take = (folder: string[], records: ChangeRecord[]): void => {
    if (records.some(({ type }) => type === 'errored' || type === 'unknown')) return void start();
    const paths = records
      .flatMap((record) => [
        record.relativePathComponents,
        record.relativePathMovedFrom ?? record.relativePathComponents,
      ])
      .map((parts) => [...folder, ...parts].join('/'));
    if (paths.some((path) => !path || OUR_FOLDERS.includes(path))) return void start();
    const files = paths.filter(isInspectorFile);
    if (folder[0] === DATA_FOLDER && !paths.every((path) => FILE_NAME.test(path))) listener({});
    else if (files.length) listener({ paths: files });
  };

  const observe = (handle: FileSystemDirectoryHandle, folder: string[]): Promise<void> => {
    const observer = new FileSystemObserver((records) => take(folder, records));
    observers.push(observer);
    // Not the whole project, whose `node_modules` would use up the system's watches.
    return observer.observe(handle, { recursive: folder[0] === DATA_FOLDER });
  };

  const start = coalesce(async () => {
    disconnect();
    observers = [];
    clearTimeout(retry);
    if (isStopped) return;
    try {
      await observe(root, []);
      for await (const entry of root.values()) {
        if (entry.kind === 'directory' && OUR_FOLDERS.includes(entry.name)) await observe(entry, [entry.name]);
      }
      if (isStopped) disconnect();
      else listener({});
    } catch (error) {
      // As when permission has lapsed, or the folder is away.
      if (isStopped) return;
      listener({ stopped: messageOf(error) });
      retry = setTimeout(() => void start(), RETRY_MS);
    }
  });

  void start();
  return () => {
    isStopped = true;
    clearTimeout(retry);
    disconnect();
  };
}
