import type { Unsubscribe } from '../util/emitter.js';
import type { ProjectFiles } from './project-files.js';

/** Network drives and some container mounts report no changes, and do not say so. */
export const WATCHED_POLL_MS = 60_000;

/** Watches some files or folders of a project, if its host reports changes. */
export class FileFollower {
  /** While this is false, no change is reported and the caller has to poll. */
  isWatched = false;
  readonly stop: Unsubscribe;

  /** `onChange` is also called when `isWatched` changes. */
  constructor(files: ProjectFiles, followed: string[], onChange: (paths?: string[]) => void) {
    const isFollowed = (path: string): boolean => followed.some((own) => `${path}/`.startsWith(`${own}/`));
    const unwatch = files.watch?.(({ paths, stopped }) => {
      this.isWatched = stopped === undefined;
      if (!paths || paths.some(isFollowed)) queueMicrotask(() => onChange(paths));
    });
    this.stop = () => unwatch?.();
  }
}
