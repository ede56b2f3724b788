import type { Unsubscribe } from '../util/emitter.js';
import type { ProjectFiles } from './project-files.js';

/** Network drives and some container mounts report no changes, and do not say so. */
export const WATCHED_POLL_MS = 60_000;

/** Follows some files or folders of a project, where its host can tell of their changes. */
export class FileFollower {
  /** While this is false, nothing announces a change, and the caller has to look for itself. */
  isTold = false;
  readonly stop: Unsubscribe;

  /** `onChange` is also called when `isTold` changes. */
  constructor(files: ProjectFiles, followed: string[], onChange: (paths?: string[]) => void) {
    const isFollowed = (path: string): boolean => followed.some((own) => `${path}/`.startsWith(`${own}/`));
    const unwatch = files.watch?.(({ paths, stopped }) => {
      this.isTold = stopped === undefined;
      if (!paths || paths.some(isFollowed)) queueMicrotask(() => onChange(paths));
    });
    this.stop = () => unwatch?.();
  }
}
