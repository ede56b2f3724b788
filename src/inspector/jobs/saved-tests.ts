import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { type RunSummary, TestLibrary, type TestSummary } from '../../project/tests/test-library.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';

export type { RunSummary, TestSummary };

/** A project folder's tests, as last read. */
export class SavedTests {
  @tracked listing?: Awaited<ReturnType<TestLibrary['list']>>;
  @tracked error?: string;

  constructor(readonly library: TestLibrary) {}

  /** Never rejects: a failure is in `error`. */
  readonly refresh = coalesce(async () => {
    try {
      this.listing = await this.library.list();
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
  });
}

/** The tests of the linked folder, if there is one. A folder has one library, which keeps its saves in turn. */
export const savedTestsOf = service('savedTests', (core) => {
  const sync = syncOf(core);
  const byFolder = new WeakMap<ProjectFiles, SavedTests>();
  sync.start();
  return {
    get linked(): SavedTests | undefined {
      const { files } = sync;
      if (files && !byFolder.has(files)) byFolder.set(files, new SavedTests(new TestLibrary(files)));
      return files && byFolder.get(files);
    },
  };
});
