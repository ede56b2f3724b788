import { coalesce } from '../../util/coalesce.js';
import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { type RunSummary, TestLibrary, type TestSummary } from '../../project/tests/test-library.js';
import type { Inspector } from '../inspector.js';

export type { RunSummary, TestSummary };

/** A project folder's tests, as last read. */
export class SavedTests extends Emitter {
  listing?: Awaited<ReturnType<TestLibrary['list']>>;
  error?: string;

  constructor(readonly library: TestLibrary) {
    super();
  }

  /** Never rejects: a failure is in `error`. */
  readonly refresh = coalesce(async () => {
    try {
      this.listing = await this.library.list();
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.emit();
  });
}

const byFolder = new WeakMap<ProjectFiles, SavedTests>();

/** The tests of the linked folder, if there is one. A folder has one library, which keeps its saves in turn. */
export function savedTestsOf({ sync }: Inspector): SavedTests | undefined {
  sync.start();
  const { files } = sync;
  if (files && !byFolder.has(files)) byFolder.set(files, new SavedTests(new TestLibrary(files)));
  return files && byFolder.get(files);
}
